"""From the bytes of `lsp.json` to what is to be mounted."""
