"""Planning a rename: what goes with a symbol, what forbids a name, and what the proof makes of the plan."""
