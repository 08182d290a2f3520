"""The tests that reach some code, in the order in which to run them."""
