"""The server for Dart."""
