"""The client's side of LSP."""
