"""Planning a rename: what goes with a symbol, and what forbids a name."""
