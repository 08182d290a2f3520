"""The move of a declaration to another file."""
