"""What the host and the tool share. It is private to this project."""
