"""What a call works with: the files as they are now, and the servers."""
