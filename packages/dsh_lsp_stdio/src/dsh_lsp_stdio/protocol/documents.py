"""The documents that a server has open. Each `didOpen` gets exactly one `didClose`."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple


@lru_cache(maxsize=1024)
def _uri_of(path: str | Path) -> str:
    return Path(path).as_uri()


def identifier(path: str | Path) -> dict[str, str]:
    """A `TextDocumentIdentifier`."""
    return {"uri": _uri_of(path)}


class _Open(NamedTuple):
    text: str
    language: str
    version: int


class Documents:
    def __init__(self, notify: Callable[[str, Any], None], keep_open: int) -> None:
        self.announced = True
        """Whether the server wants to hear of opening and closing."""
        self._notify = notify
        self.keep_open = keep_open
        self._versions = itertools.count(1)
        self._open: dict[str, _Open] = {}
        self._users: Counter[str] = Counter()
        self._kept: dict[str, None] = {}
        self._held: list[str] = []

    @contextmanager
    def opened(self, path: str, text: str, language: str, *, keep: bool = False) -> Iterator[int]:
        """Hold a document open, and yield its version. With `keep`, it is among the recently queried."""
        if path in self._open and self._open[path].text != text:
            self._close(path)
        if path not in self._open:
            self._open_anew(path, text, language)
        self._users[path] += 1
        try:
            yield self._open[path].version
            if keep:
                self._keep(path)
                self.close_kept(down_to=max(self.keep_open, 1))
        finally:
            self._release(path)

    @contextmanager
    def set_aside(self, path: str) -> Iterator[None]:
        """Have a document closed for a while, whoever holds it open. Nothing may be kept or held meanwhile."""
        held, users = self._open.get(path), self._users.pop(path, 0)
        if held:
            self._close(path)
        try:
            yield
        finally:
            if held:
                self._open_anew(path, held.text, held.language)
                self._users[path] = users

    @property
    def latest(self) -> str | None:
        """The one that was queried last, if it is still kept."""
        return next(reversed(self._kept), None)

    def is_open(self, path: str) -> bool:
        return path in self._open

    def next_version(self) -> int:
        return next(self._versions)

    def close_kept(self, down_to: int = 0) -> None:
        while len(self._kept) > down_to:
            oldest = next(iter(self._kept))
            del self._kept[oldest]
            self._release(oldest)

    def close_spare(self) -> None:
        """The latest is kept until this is called, even if `keep_open` is 0."""
        self.close_kept(down_to=self.keep_open)

    def hold(self, path: str) -> None:
        """Leave an open document so until `close_idle`, however many others are asked about."""
        self._users[path] += 1
        self._held.append(path)

    def close_idle(self) -> None:
        """Close all that no request is using."""
        self.close_kept()
        while self._held:
            self._release(self._held.pop())

    def _keep(self, path: str) -> None:
        """Leave an open document so, until `close_kept` comes to it."""
        if path in self._kept:
            del self._kept[path]
        else:
            self._users[path] += 1
        self._kept[path] = None

    def _release(self, path: str) -> None:
        self._users[path] -= 1
        if not self._users[path]:
            del self._users[path]
            self._close(path)

    def _open_anew(self, path: str, text: str, language: str) -> None:
        self._open[path] = _Open(text, language, next(self._versions))
        document = {**identifier(path), "languageId": language, "version": self._open[path].version, "text": text}
        self._announce("textDocument/didOpen", document)

    def _close(self, path: str) -> None:
        del self._open[path]
        self._announce("textDocument/didClose", identifier(path))

    def _announce(self, method: str, document: object) -> None:
        if self.announced:
            self._notify(method, {"textDocument": document})
