"""Finding dead code: which declarations there are, what uses each, and what may though nothing shows it."""
