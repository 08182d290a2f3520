"""What a name's place in the source text says of it, with no server."""
