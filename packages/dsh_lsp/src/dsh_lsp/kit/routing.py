"""Which language a file's name selects."""

import os
from collections.abc import Container

from dsh_lsp.model.values import Server

__all__ = ["NO_SERVER", "extension_of", "language_of"]

NO_SERVER = "no language server is enabled; run `dsh-lsp init` to write .dsh/lsp.json for this project"


def extension_of(path: str, extensions: Container[str]) -> str | None:
    """The longest of `extensions` that ends the file's name, in any case: `.d.ts` goes before `.ts`."""
    name = os.path.basename(path).lower()
    dot = name.find(".")
    while dot >= 0 and name[dot:] not in extensions:
        dot = name.find(".", dot + 1)
    return name[dot:] if dot >= 0 else None


def language_of(server: Server, path: str) -> str | None:
    """A file's language id, if the server's entry takes the file."""
    return server.extension_to_language.get(extension_of(path, server.extension_to_language) or "")
