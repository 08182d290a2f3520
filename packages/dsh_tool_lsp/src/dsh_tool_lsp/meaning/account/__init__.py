"""The account of every place where a name is written: facts, then a pure judge. See docs/architecture.md."""
