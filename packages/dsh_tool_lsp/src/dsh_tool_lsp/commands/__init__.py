"""The commands that the tool adds to `dsh-lsp`."""
