"""A folder for each job, with the function of each of its operations. No job knows another."""
