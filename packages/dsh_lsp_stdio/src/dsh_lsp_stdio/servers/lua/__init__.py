"""The server for Lua."""
