"""A folder for each language: its record, its tree-sitter queries and its hooks. No other file names one."""
