"""From an entry of `lsp.json` to a command line."""
