"""The server for Go."""
