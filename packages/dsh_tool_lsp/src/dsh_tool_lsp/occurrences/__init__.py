"""The places where a name is written."""
