"""The proof of a change: what its server says of the patched files, held against what it says of them now."""
