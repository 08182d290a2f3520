"""The server for C and C++."""
