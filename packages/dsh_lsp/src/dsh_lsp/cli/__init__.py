"""The `dsh-lsp` program."""
