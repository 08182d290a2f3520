"""The server for Java."""
