"""Which classes derive from which, and which members override which. `Kinship` gives the one answer."""
