"""A folder for each family of servers, and beside them the files that all families share.

A server's file lists its `RECORDS`, which `catalogue` finds. docs/architecture.md says what all profiles do.
"""
