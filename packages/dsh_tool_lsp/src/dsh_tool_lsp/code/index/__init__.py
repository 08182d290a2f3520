"""What the files of a project say. Each query gives what it found, and its gaps."""
