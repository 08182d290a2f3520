"""Where each piece of today's files is after a change, and where each piece of the changed files has come from."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from dsh_tool_lsp.states.change import Carried, Change
from dsh_tool_lsp.states.offsets import Offsets


class FileOffset(NamedTuple):
    """An offset of a file, which is known by today's path unless it is new."""

    path: str
    offset: int


class Tracing:
    def __init__(self, change: Change) -> None:
        self._created = change.created
        self._offsets = {path: Offsets(edits) for path, edits in change.edited.items()}
        self._leaving, self._arriving = defaultdict[str, list[Carried]](list), defaultdict[str, list[Carried]](list)
        for each in sorted(change.carried, key=lambda each: each.new_start):
            self._leaving[each.old_path].append(each)
            self._arriving[each.new_path].append(each)

    def offsets_of(self, path: str) -> Offsets:
        """They know only of the text that stays in its place."""
        return self._offsets.get(path) or Offsets(())

    def sources_of(self, path: str) -> set[str]:
        """Today's files of which a changed one has some text."""
        own = set() if path in self._created else {path}
        return own.union(each.old_path for each in self._arriving.get(path, ()))

    def destinations(self, path: str, start: int, end: int) -> list[FileOffset]:
        """Each place at which a piece of today's file will stand whole. There is none if it is rewritten or cut."""
        holding = (each for each in self._leaving.get(path, ()) if each.old_start <= start)
        whole = (each for each in holding if end <= each.old_start + each.length)
        spots = [FileOffset(each.new_path, each.new_start + start - each.old_start) for each in whole]
        offsets = self.offsets_of(path)
        return spots if offsets.touches(start, end) else [FileOffset(path, offsets.forward(start)), *spots]

    def origin(self, path: str, offset: int) -> FileOffset | None:
        """Of one character of a changed file. None if it is new."""
        if (carried := self._last_carried(path, offset)) and offset < carried.new_start + carried.length:
            return FileOffset(carried.old_path, carried.old_start + offset - carried.new_start)
        offsets = self.offsets_of(path)
        return None if path in self._created or offsets.is_written(offset) else FileOffset(path, offsets.back(offset))

    def nearest_origin(self, path: str, offset: int) -> FileOffset | None:
        """For new text, the place of today's at which it is put in. None in a new file."""
        if spot := self.origin(path, offset):
            return spot
        return None if path in self._created else FileOffset(path, self.offsets_of(path).back(offset))

    def is_in_place(self, path: str, start: int, end: int) -> bool:
        """Whether a piece of a changed file is today's, untouched and where it was."""
        offsets = self.offsets_of(path)
        if path in self._created or offsets.is_written(start):
            return False
        first = offsets.back(start)
        return not offsets.touches(first, first + end - start)

    def _last_carried(self, path: str, offset: int) -> Carried | None:
        arriving = self._arriving.get(path, [])
        index = bisect_right(arriving, offset, key=lambda each: each.new_start)
        return arriving[index - 1] if index else None
