"""The ways in. Each turns its input into a call of the service, and has no logic of its own."""
