"""From a position or a name to the symbol that a call is about."""
