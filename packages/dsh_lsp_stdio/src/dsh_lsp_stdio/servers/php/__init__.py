"""The server for PHP."""
