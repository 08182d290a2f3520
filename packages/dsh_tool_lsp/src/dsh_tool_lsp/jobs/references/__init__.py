"""What refers to a symbol or a file: uses, imports, implementations and subtypes."""
