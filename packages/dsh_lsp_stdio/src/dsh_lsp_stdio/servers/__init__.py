"""A folder for each family of servers, and beside them the files that all families share.

A server's file lists its `RECORDS`, which `catalogue` finds. docs/profiles.md gives the reasons for each habit.
"""
