"""`planDelete`."""
