"""Which server, and which language, a file's name selects."""

import os
from collections.abc import Container, Mapping

from dsh_lsp.model.errors import ErrorCode, LspError
from dsh_lsp.model.values import Server

NO_SERVER = "no language server is enabled; run `dsh-lsp init` to write .dsh/lsp.json for this project"


def extension_of(path: str, extensions: Container[str]) -> str | None:
    """The longest of `extensions` that ends the file's name, in any case: `.d.ts` goes before `.ts`."""
    name = os.path.basename(path).lower()
    dot = name.find(".")
    while dot >= 0 and name[dot:] not in extensions:
        dot = name.find(".", dot + 1)
    return name[dot:] if dot >= 0 else None


def route(routes: Mapping[str, Server], path: str) -> tuple[Server, str]:
    """The server for a file, and the file's language id."""
    if not routes:
        raise LspError(ErrorCode.UNAVAILABLE, NO_SERVER)
    extension = extension_of(path, routes)
    if extension is None:
        served = ", ".join(sorted(routes))
        message = f"no language server is configured for {path}; the extensions served are {served}"
        raise LspError(ErrorCode.UNAVAILABLE, f"{message}. Use text search, or add a server to lsp.json")
    return routes[extension], routes[extension].extension_to_language[extension]
