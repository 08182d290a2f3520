"""The classes of the JDK and of libraries. jdtls names each by a long `jdt:` URI, and we by a file with its source."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.wire.connection import ResponseError

# What follows `?` names the project, which is another in each process, and then the library and the class.
_CLASS = re.compile(r"jdt://contents/([\w.+-]+)/([\w.]*)/([\w$]+)\.\w+\?=[^/]*(/.*)")
_MAX_COPIED_AT_ONCE = 50


class Classes:
    """The copies last beyond the process, so that a path which a command has printed can be read."""

    def __init__(self, client: Client, cache: str) -> None:
        self._client = client
        self._folder = os.path.join(os.path.realpath(cache), "classes")
        self._copies: dict[str, str] = {}
        self._originals: dict[str, str] = {}
        """Both are from URI to URI."""

    def holds(self, path: str) -> bool:
        return is_inside(path, self._folder)

    def to_server(self, message: Any) -> Any:
        return _with_uris(message, lambda uri: self._originals.get(uri, uri)) if self._originals else message

    async def from_server(self, message: Any) -> Any:
        """A class that is not copied keeps the first part of its URI."""
        named = [uri for uri in dict.fromkeys(_uris_in(message)) if uri.startswith("jdt:")]
        for uri in [each for each in named if each not in self._copies][:_MAX_COPIED_AT_ONCE]:
            with suppress(ResponseError, OSError):
                await self._copy(uri)
        short = {uri: self._copies.get(uri) or uri.partition("?")[0] for uri in named}
        return _with_uris(message, lambda uri: short.get(uri, uri)) if named else message

    def knows(self, path: str) -> bool:
        return Path(path).as_uri() in self._originals

    async def _copy(self, uri: str) -> None:
        match = _CLASS.fullmatch(unquote(uri))
        text = await self._client.round_trip("java/classFileContents", {"uri": uri}) if match else None
        if not match or not isinstance(text, str) or not text:
            return
        library, package, name, origin = match.groups()
        version = hashlib.sha256(re.split("[<=]", origin)[0].encode(errors="replace")).hexdigest()[:6]
        packages = filter(None, package.split("."))
        path = Path(self._folder, f"{library.removesuffix('.jar')}-{version}", *packages, f"{name}.java")
        if peek(path) != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_bytes(text.encode(errors="replace"))
            draft.replace(path)
        self._copies[uri], self._originals[path.as_uri()] = path.as_uri(), uri


def _uris_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (value[key] for key in ("uri", "targetUri") if isinstance(value.get(key), str))
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _uris_in(item)


def _with_uris(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, list):
        return [_with_uris(item, change) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: change(item) if key in ("uri", "targetUri") and isinstance(item, str) else _with_uris(item, change)
        for key, item in value.items()
    }
