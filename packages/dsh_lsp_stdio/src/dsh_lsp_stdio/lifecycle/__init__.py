"""A server's processes: started, kept current, replaced and stopped."""
