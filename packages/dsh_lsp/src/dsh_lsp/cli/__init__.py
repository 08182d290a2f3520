"""The `dsh-lsp` program."""

from dsh_lsp.cli.program import main

__all__ = ["main"]
