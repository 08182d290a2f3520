"""From results to text and JSON."""
