"""Between positions and offsets in one text, at a cost that does not grow with a line's length."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

from dsh_lsp.kit.text import LINE_BREAK, utf16_length
from dsh_lsp.model.values import Position

ASTRAL = re.compile("[\U00010000-\U0010ffff]")
"""The characters that take two UTF-16 units."""


class Grid:
    """It counts as LSP does, unless it is given other line breaks or told to count code points."""

    def __init__(self, text: str, line_break: re.Pattern[str] = LINE_BREAK, code_points: bool = False) -> None:
        self.text = text
        self._starts = _line_starts(text, line_break)
        self._wide = [] if code_points or text.isascii() else [match.start() for match in ASTRAL.finditer(text)]
        self._wide_units = [offset + earlier for earlier, offset in enumerate(self._wide)]

    def span(self, line: int) -> tuple[int, int]:
        """Where a line begins and ends, without its break. Past the last line, both are the end of the text."""
        if line + 1 >= len(self._starts):
            return len(self.text), len(self.text)
        start, end = self._starts[line], self._starts[line + 1] - 1
        return start, end - self.text.endswith("\r", start, end)

    def offset(self, position: Position) -> int:
        """A column past the end of its line is that end."""
        start, end = self.span(position.line)
        units = self._units(start) + position.character
        return min(units - bisect_left(self._wide_units, units), end)

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        return Position(line, self._units(offset) - self._units(self._starts[line]))

    def _units(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)


def _line_starts(text: str, line_break: re.Pattern[str]) -> "array[int]":
    """The last is that of a line after the end."""
    if line_break is LINE_BREAK and "\r" not in text:  # the usual case, for which a pattern is slow
        return array("I", accumulate([len(line) + 1 for line in text.split("\n")], initial=0))
    return array("I", [0, *(match.end() for match in line_break.finditer(text)), len(text) + 1])


def positions_of(text: str, offsets: Iterable[int]) -> list[Position]:
    """The positions of ascending offsets. For a few, this is much quicker than making a grid."""
    if "\r" in text:
        return list(map(Grid(text).position, offsets))
    positions, line, character, done = [], 0, 0, 0
    for offset in offsets:
        if breaks := text.count("\n", done, offset):
            line, character, done = line + breaks, 0, text.rfind("\n", done, offset) + 1
        character += utf16_length(text[done:offset])
        done = offset
        positions.append(Position(line, character))
    return positions
