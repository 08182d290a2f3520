"""The files as one call sees them, and what lasts between calls."""
