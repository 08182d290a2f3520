"""What moves, signatures and deletions share: imports, the project's style, and the way to a proved patch."""
