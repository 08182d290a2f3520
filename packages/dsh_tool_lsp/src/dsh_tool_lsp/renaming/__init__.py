"""Planning a rename: what goes with a symbol, what forbids a name, and the patch."""
