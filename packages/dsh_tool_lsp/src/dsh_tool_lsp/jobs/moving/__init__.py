"""`planMove`."""
