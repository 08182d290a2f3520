"""One file for each kind of server. Its `RECORDS` are found by `catalogue`; docs/servers.md gives the reasons."""
