"""The move of a file or a folder, whole."""
