"""File URIs. Servers percent-encode them differently, so only decoded paths are ever compared."""

import os
import re
from functools import lru_cache
from urllib.parse import unquote

from dsh_lsp.internal.paths import native_path

_FILE_URI = re.compile(r"file:(?://([^/]*))?(/.*)", re.IGNORECASE | re.DOTALL)


def path_of(uri: str, *, windows: bool = os.name == "nt") -> str | None:
    """The path that a URI names, or None if it names no file of this machine."""
    path = _decoded(uri, windows)
    # Servers differ in case. Another host's share is left alone, since a look at it would sign in there.
    if path and windows and os.name == "nt" and not path.startswith("\\\\"):
        return native_path(path)
    return path


@lru_cache(maxsize=4096)
def _decoded(uri: str, windows: bool) -> str | None:
    match = _FILE_URI.fullmatch(uri)
    if not match:
        return None
    host, path = match[1] or "localhost", unquote(match[2], errors="surrogateescape")
    if "\0" in path:
        return None
    if not windows:
        return path if host == "localhost" and _is_encodable(path) else None
    if host != "localhost":
        path = f"//{host}{path}"
    elif re.match(r"/[A-Za-z]:", path):
        path = path[1].upper() + path[2:]
    return path.replace("/", "\\")


def _is_encodable(path: str) -> bool:
    try:
        os.fsencode(path)
    except UnicodeEncodeError:
        return False
    return True
