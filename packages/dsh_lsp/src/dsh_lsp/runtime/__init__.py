"""A mount: its plugins, and the way of a request through the seam."""
