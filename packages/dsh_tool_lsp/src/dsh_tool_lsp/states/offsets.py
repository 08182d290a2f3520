"""From a place in a file to the same place after a change, and back."""

from bisect import bisect_right
from collections.abc import Iterable

from dsh_tool_lsp.states.change import TextEdit


class Offsets:
    """Of one file. An offset inside an edit goes to where that edit begins."""

    def __init__(self, edits: Iterable[TextEdit]) -> None:
        self._old: list[tuple[int, int]] = []
        self._new: list[tuple[int, int]] = []
        shift = 0
        for start, end, text in sorted(edits, key=lambda each: each[:2]):
            self._old.append((start, end))
            self._new.append((start + shift, start + shift + len(text)))
            shift += len(text) - (end - start)

    def forward(self, offset: int) -> int:
        return _carried(offset, self._old, self._new)

    def back(self, offset: int) -> int:
        return _carried(offset, self._new, self._old)

    def replacement(self, offset: int) -> tuple[int, int] | None:
        """If an offset of the old text is edited: where the new text has what takes its place."""
        index = _last_begun(offset, self._old)
        return self._new[index] if index >= 0 and offset < self._old[index][1] else None

    def touches(self, start: int, end: int) -> bool:
        """Whether an edit changes a piece of the old text. One at its very edge does not."""
        index = _last_begun(max(start, end - 1), self._old)
        return index >= 0 and self._old[index][1] > start

    def is_written(self, offset: int) -> bool:
        """Whether an offset of the new text lies in what an edit has put there."""
        index = _last_begun(offset, self._new)
        return index >= 0 and offset < self._new[index][1]


def _last_begun(offset: int, spans: list[tuple[int, int]]) -> int:
    return bisect_right(spans, offset, key=lambda span: span[0]) - 1


def _carried(offset: int, here: list[tuple[int, int]], there: list[tuple[int, int]]) -> int:
    index = _last_begun(offset, here)
    if index < 0:
        return offset
    if offset < here[index][1]:
        return there[index][0]
    return there[index][1] + offset - here[index][1]
