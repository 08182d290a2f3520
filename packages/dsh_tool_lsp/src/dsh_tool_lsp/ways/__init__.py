"""Ways through a project: chains of calls, imports, and the tests that reach some code."""
