"""What an edit broke, and where the check is blind."""
