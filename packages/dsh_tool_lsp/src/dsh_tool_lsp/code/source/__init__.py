"""One `Document` for a file: its text, its declarations, and the role of each name. All of it blocks."""
