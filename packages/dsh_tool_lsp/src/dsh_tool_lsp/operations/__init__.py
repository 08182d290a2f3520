"""What each operation asks, and what it makes of the result."""
