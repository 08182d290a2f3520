"""The call graph, and the search for chains in it."""
