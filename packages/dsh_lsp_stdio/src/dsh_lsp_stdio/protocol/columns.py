"""Positions, for servers that count lines or columns in their own way."""

import asyncio
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dsh_lsp import Location, Position, Range, Source
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.text import LINE_BREAK, index_of, is_word, utf16_length
from dsh_lsp.kit.uris import path_of

_BOM = "\ufeff"
_MAX_FILE_BYTES = 64 << 20


class Dialect(NamedTuple):
    """How a server counts. In a text where `differs` finds nothing, it agrees with LSP."""

    differs: re.Pattern[str] | None = None
    line_break: re.Pattern[str] = LINE_BREAK
    code_points: bool = False


STANDARD = Dialect()
LINE_FEED_ONLY = Dialect(re.compile(r"\r(?!\n)"), re.compile(r"\n"))
ECMASCRIPT = Dialect(re.compile("[\u2028\u2029]"), re.compile("\r\n?|[\n\u2028\u2029]"))
CODE_POINTS = Dialect(re.compile("[\U00010000-\U0010ffff]"), code_points=True)


class _Grid:
    """Between the positions of one dialect and offsets into one text."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._text = text
        self._code_points = dialect.code_points
        self._starts = [0, *(match.end() for match in dialect.line_break.finditer(text)), len(text) + 1]

    def offset(self, position: Position) -> int:
        if position.line + 1 >= len(self._starts):
            return len(self._text)
        start, end = self._starts[position.line : position.line + 2]
        line = self._text[start : end - 1].removesuffix("\r")
        if self._code_points:
            return start + min(position.character, len(line))
        return start + index_of(line, position.character)

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        before = self._text[self._starts[line] : offset]
        return Position(line, len(before) if self._code_points else utf16_length(before))


class _OddFile:
    """A file in which the server's positions may not be LSP's."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._marked = text.startswith(_BOM)
        self._text = text.removeprefix(_BOM)
        self._theirs, self._ours = _Grid(self._text, dialect), _Grid(self._text, STANDARD)

    def corrected(self, span: Range) -> Range:
        shift = self._counts_mark(span.start)
        start, end = (
            Position(0, max(at.character - shift, 0)) if at.line == 0 else at for at in (span.start, span.end)
        )
        return Range(*(self._ours.position(self._theirs.offset(at)) for at in (start, end)))

    def _counts_mark(self, start: Position) -> bool:
        """Whether the byte order mark was counted depends on the server and on whether the file was open.

        The text tells: a location does not start one column into a name.
        """
        if not self._marked or start.line > 0 or start.character == 0:
            return False
        earlier = self._theirs.offset(Position(0, start.character - 1))
        return is_word(self._text[earlier : earlier + 1]) and not is_word(self._text[:earlier][-1:])


class Columns:
    """Translates for one process. It remembers the files that need nothing, until told that they changed."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._plain: set[str] = set()

    def forget(self, paths: Iterable[str]) -> None:
        self._plain.difference_update(paths)

    def to_server(self, source: Source, position: Position) -> Position:
        if not self._differs(source.text):
            return position
        return _Grid(source.text, self._dialect).position(_Grid(source.text, STANDARD).offset(position))

    async def from_server(self, locations: Sequence[Location]) -> Sequence[Location]:
        uris = {item.uri for item in locations if self._dialect.differs or item.range.start.line == 0}
        unknown = {uri: path for uri in uris if (path := path_of(uri)) and path not in self._plain}
        odd = await asyncio.to_thread(self._read, unknown) if len(unknown) > 8 else self._read(unknown)
        self._plain.update(path for uri, path in unknown.items() if uri not in odd)
        if not odd:
            return locations
        return [
            Location(item.uri, odd[item.uri].corrected(item.range)) if item.uri in odd else item for item in locations
        ]

    def _differs(self, text: str) -> bool:
        if self._dialect.differs is None or (text.isascii() and "\r" not in text):
            return False
        return bool(self._dialect.differs.search(text))

    def _read(self, paths: dict[str, str]) -> dict[str, _OddFile]:
        odd = {}
        for uri, path in paths.items():
            try:
                text = read_bytes(path, _MAX_FILE_BYTES).decode("utf-8", "replace")
            except OSError:
                continue
            if text.startswith(_BOM) or self._differs(text):
                odd[uri] = _OddFile(text, self._dialect)
        return odd
