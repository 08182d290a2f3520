"""What hosts and tools share. Each module's `__all__` is public."""
