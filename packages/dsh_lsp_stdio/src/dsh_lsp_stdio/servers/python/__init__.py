"""The servers for Python, and its linter."""
