"""What only this project's three distributions share. They are released together, and nothing here is promised."""
