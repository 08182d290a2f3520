"""The one text search: whole words, in the files as they are on disk now."""

import itertools
import threading
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from dsh_lsp.disk.tree import stamp_of
from dsh_lsp.disk.words import WordIndex, scanner
from dsh_lsp.internal.texts import read_searchable
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.text import find_word
from dsh_lsp.kit.threads import Checkpoint

_GENERATIONS = itertools.count()
_MAX_UNREAD_CHANGES = 100_000
# Making the index costs as much as many plain scans, and a command often needs only one or two.
_SCANS, _FEW_WORDS = 2, 4
_FEW_FILES = 1000  # looking up so many takes less than a millisecond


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


class Matches(NamedTuple):
    hits: list[Hit]
    misses: list[Miss]


class Search:
    """For one workspace. `changed` may be called at any time; a search blocks, and runs alone."""

    def __init__(self, limit: int) -> None:
        self.used = False
        """Until it is, changes need not be told."""
        self._limit = limit
        self._scans_left = _SCANS
        self._lock = threading.Lock()
        self._changed: deque[str] = deque(maxlen=_MAX_UNREAD_CHANGES)
        self._begin()

    def changed(self, paths: Iterable[str]) -> None:
        self._changed.extend(paths)

    def candidates(
        self, words: Collection[str], paths: Collection[str], unwatched: Collection[str], check: Checkpoint
    ) -> dict[str, object]:
        """The files that may hold one of the words, each with a version that changes when it does, or None."""
        with self._lock:
            if self._scans_left and len(words) <= _FEW_WORDS:
                self._scans_left -= 1
                return dict.fromkeys(self._scan(words, paths, check))
            self._scans_left = 0
            self._read(paths, unwatched, check)
            return self._looked_up(words, paths)

    def candidates_at_once(self, words: Collection[str], paths: Collection[str]) -> dict[str, object] | None:
        """The same for watched files, without blocking. None if a file must be read first, or many hold the words."""
        if not self._lock.acquire(blocking=False):
            return None
        try:
            if self._changed or not self._has_all_of(paths) or len(words) > _FEW_WORDS:
                return None
            if len(self._unindexed) + sum(map(self._index.at_most, words)) > _FEW_FILES:
                return None
            return self._looked_up(words, paths)
        finally:
            self._lock.release()

    def find(self, word: str, paths: Collection[str], unwatched: Collection[str], check: Checkpoint) -> Matches:
        found = Matches([], [])
        for path in sorted(self.candidates([word], paths, unwatched, check)):
            check()
            read = read_searchable(path, self._limit)
            if read.may_hide(word):
                found.misses.append(Miss(path, read.fault, read.binary))
            elif offsets := list(find_word(read.text, word)):
                found.hits.append(Hit(path, read.text, offsets, read.utf8))
        return found

    def _looked_up(self, words: Collection[str], paths: Collection[str]) -> dict[str, object]:
        found = {path for word in words for path in self._index.holding(word) if path in paths}
        versions = {path: (self._generation, self._index.versions[path]) for path in found}
        return {**versions, **{path: object() for path in self._unindexed if path in paths}}

    def _has_all_of(self, paths: Collection[str]) -> bool:
        return any(paths is known for known in self._whole)

    def _scan(self, words: Collection[str], paths: Iterable[str], check: Checkpoint) -> Iterator[str]:
        holds = scanner(words)
        for path in paths:
            check()
            try:
                if holds(read_bytes(path, self._limit)):
                    yield path
            except OSError:
                yield path

    def _begin(self) -> None:
        self._index = WordIndex()
        self._generation = next(_GENERATIONS)
        self._unindexed: set[str] = set()
        self._stamps: dict[str, int | None] = {}
        self._whole: deque[Collection[str]] = deque(maxlen=16)
        """Frozen sets of paths of which every file is in the index."""

    def _read(self, paths: Collection[str], unwatched: Collection[str], check: Checkpoint) -> None:
        for path in unwatched:
            if path in paths and (stamp := stamp_of(path)) != self._stamps.get(path):
                self._stamps[path] = stamp
                self._changed.append(path)
        if len(self._changed) == self._changed.maxlen:  # the oldest are lost
            self._changed.clear()
            self._begin()
        while self._changed:
            path = self._changed.popleft()
            self._index.forget(path)
            self._unindexed.discard(path)
            self._whole.clear()
        if self._index.is_mostly_stale:
            self._begin()
        if self._has_all_of(paths):
            return
        for path in set(paths).difference(self._index.versions, self._unindexed):
            check()
            try:
                self._index.add(path, read_bytes(path, self._limit))
            except OSError:
                self._unindexed.add(path)
        if isinstance(paths, frozenset):
            self._whole.append(paths)
