"""The one text search: whole words, in the files as they are on disk now."""

import errno
import itertools
import threading
from collections import deque
from collections.abc import Collection, Iterable
from typing import NamedTuple

from dsh_lsp.disk.tree import stamp_of
from dsh_lsp.disk.words import WordIndex
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.text import find_word
from dsh_lsp.kit.threads import Check

_GENERATIONS = itertools.count()
_HEAD_BYTES = 8192


class Hit(NamedTuple):
    """`text` has no byte order mark, and `offsets` index it. Unless `utf8`, it was decoded as far as it could be."""

    path: str
    text: str
    offsets: list[int]
    utf8: bool


class Miss(NamedTuple):
    """A file that may hold the word and could not be searched. `binary` says that it is no text at all."""

    path: str
    cause: str
    binary: bool = False


class Found(NamedTuple):
    hits: list[Hit]
    misses: list[Miss]


class Search:
    """For one workspace. `changed` may be called at any time; the other methods block, one at a time."""

    def __init__(self, limit: int) -> None:
        self.used = False
        """Until it is, changes need not be told."""
        self._limit = limit
        self._lock = threading.Lock()
        self._changed: deque[str] = deque()
        self._begin()

    def changed(self, paths: Iterable[str]) -> None:
        self._changed.extend(paths)

    def candidates(
        self, words: Iterable[str], paths: Collection[str], unwatched: Collection[str], check: Check
    ) -> dict[str, object]:
        """The files that may hold one of the words, each with a version that changes when it does."""
        with self._lock:
            self._read(paths, unwatched, check)
            found = {path for word in words for path in self._index.holding(word) if path in paths}
            versions = {path: (self._generation, self._index.versions[path]) for path in found}
            return {**versions, **{path: object() for path in self._unindexed if path in paths}}

    def find(self, word: str, paths: Collection[str], unwatched: Collection[str], check: Check) -> Found:
        found = Found([], [])
        needle = word.encode("utf-8", "replace")
        for path in sorted(self.candidates([word], paths, unwatched, check)):
            check()
            try:
                data = read_bytes(path, self._limit)
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.EINVAL, errno.EISDIR):
                    found.misses.append(Miss(path, str(error.strerror), _is_binary(path)))
                continue
            if b"\0" in data[:_HEAD_BYTES]:
                if needle in data.replace(b"\0", b""):
                    found.misses.append(Miss(path, "it is not UTF-8 text", True))
            elif needle in data:
                text = data.decode("utf-8-sig", "replace")
                if offsets := list(find_word(text, word)):
                    found.hits.append(Hit(path, text, offsets, text.count("\ufffd") == data.count(b"\xef\xbf\xbd")))
        return found

    def _begin(self) -> None:
        self._index = WordIndex()
        self._generation = next(_GENERATIONS)
        self._unindexed: set[str] = set()
        self._stamps: dict[str, int | None] = {}
        self._whole: deque[Collection[str]] = deque(maxlen=16)
        """Frozen sets of paths of which every file is in the index."""

    def _read(self, paths: Collection[str], unwatched: Collection[str], check: Check) -> None:
        for path in unwatched:
            if path in paths and (stamp := stamp_of(path)) != self._stamps.get(path):
                self._stamps[path] = stamp
                self._changed.append(path)
        while self._changed:
            path = self._changed.popleft()
            self._index.forget(path)
            self._unindexed.discard(path)
            self._whole.clear()
        if self._index.is_mostly_stale:
            self._begin()
        if any(paths is known for known in self._whole):
            return
        for path in set(paths).difference(self._index.versions, self._unindexed):
            check()
            try:
                self._index.add(path, read_bytes(path, self._limit))
            except OSError:
                self._unindexed.add(path)
        if isinstance(paths, frozenset):
            self._whole.append(paths)


def _is_binary(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"\0" in file.read(_HEAD_BYTES)
    except OSError:
        return False
