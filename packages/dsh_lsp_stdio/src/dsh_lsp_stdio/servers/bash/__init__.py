"""The server for shell scripts."""
