"""Which files may hold a word, without reading them again."""

import string
from array import array
from collections import defaultdict
from functools import partial

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_SPACED = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))
_BUCKETS = 1 << 18


def _runs(data: bytes) -> list[bytes]:
    """ASCII runs are the same bytes in nearly every encoding, and in UTF-16 once its NULs are gone."""
    return data.translate(_SPACED, b"\0").split()


class WordIndex:
    """Words are kept by hash, at four bytes for each word of a file, so a few files too many come back.

    A word in lower case also finds it in any other. Each reading of a file has a new number, which is also its version.
    """

    def __init__(self) -> None:
        self.versions: dict[str, int] = {}
        self._paths: list[str] = []
        self._buckets: defaultdict[int, array[int]] = defaultdict(partial(array, "I"))

    @property
    def is_mostly_stale(self) -> bool:
        return len(self._paths) > 2 * len(self.versions) + 1000

    def add(self, path: str, data: bytes) -> None:
        number = len(self._paths)
        self._paths.append(path)
        runs = set(_runs(data))
        for bucket in {hash(run) % _BUCKETS for run in runs.union(map(bytes.lower, runs))}:
            self._buckets[bucket].append(number)
        self.versions[path] = number

    def forget(self, path: str) -> None:
        self.versions.pop(path, None)

    def holding(self, word: str) -> set[str]:
        runs = _runs(word.encode("utf-8", "replace"))
        if not runs:
            return set(self.versions)
        numbers = self._buckets.get(hash(max(runs, key=len)) % _BUCKETS, ())
        return {self._paths[number] for number in numbers if self.versions.get(self._paths[number]) == number}
