"""The commands that the stdio host adds to `dsh-lsp`."""
