"""Which files may hold a word, without reading them again."""

import string
from array import array
from collections.abc import Callable, Collection, Iterable

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_SPACED = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_BUCKETS = 1 << 18


def _runs(data: bytes) -> list[bytes]:
    """ASCII runs are the same bytes in nearly every encoding, and in UTF-16 once its NULs are gone."""
    return data.translate(_SPACED, b"\0").split()


def scanner(words: Iterable[str]) -> Callable[[bytes], bool]:
    """Whether a file's bytes may hold one of the words. It finds all that the index would."""
    needles = [max(_runs(word.encode("utf-8", "replace")), key=len, default=b"") for word in words]
    ignores_case = any(map(bytes.islower, needles))

    def holds(data: bytes) -> bool:
        if b"\0" in data:
            data = data.replace(b"\0", b"")
        if any(needle in data for needle in needles):
            return True
        return ignores_case and any(map(data.lower().__contains__, needles))

    return holds


class WordIndex:
    """Words are kept by hash, at four bytes for each word of a file, so a few files too many come back.

    A word in lower case also finds it in any other. Each reading of a file has a new number, which is also its version.
    """

    def __init__(self) -> None:
        self.versions: dict[str, int] = {}
        self._paths: list[str] = []
        self._buckets: list[array[int] | None] = []
        """Made with the first file. A dictionary would add 17 MB to a full index."""

    @property
    def is_mostly_stale(self) -> bool:
        return len(self._paths) > 2 * len(self.versions) + 1000

    def add(self, path: str, data: bytes) -> None:
        number = len(self._paths)
        self._paths.append(path)
        runs = set(_runs(data))
        if b"__" in data:  # `reader__surname` writes both
            runs.update([part for run in runs if b"__" in run for part in run.split(b"__")])
        buckets = self._buckets = self._buckets or [None] * _BUCKETS
        for index in {hash(run) % _BUCKETS for run in runs.union(map(bytes.lower, runs))}:
            if bucket := buckets[index]:
                bucket.append(number)
            else:
                buckets[index] = array("I", [number])
        self.versions[path] = number

    def forget(self, path: str) -> None:
        self.versions.pop(path, None)

    def holding(self, word: str) -> set[str]:
        numbers = self._readings_with(word)
        return {self._paths[number] for number in numbers if self.versions.get(self._paths[number]) == number}

    def at_most(self, word: str) -> int:
        """How many files `holding` may give."""
        return len(self._readings_with(word))

    def _readings_with(self, word: str) -> Collection[int]:
        runs = _runs(word.encode("utf-8", "replace"))
        if not runs or not self._buckets:
            return self.versions.values()
        return self._buckets[hash(max(runs, key=len)) % _BUCKETS] or ()
