"""Declarations: a file's outline, the search for a name, and asking by name."""
