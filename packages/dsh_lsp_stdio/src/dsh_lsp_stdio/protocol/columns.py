"""Positions, for servers that count lines or columns in their own way."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from dsh_lsp import Location, Position, Range
from dsh_lsp.kit.files import are_large, read_bytes
from dsh_lsp.kit.grid import ASTRAL, Grid
from dsh_lsp.kit.text import LINE_BREAK, is_word
from dsh_lsp.kit.threads import sized
from dsh_lsp.kit.uris import path_of
from dsh_lsp_stdio.protocol.contents import T, locations_in, relocated

_BOM = "\ufeff"
_MAX_FILE_BYTES = 64 << 20


class Dialect(NamedTuple):
    """How a server counts. In a text where `differs` finds nothing, it agrees with LSP."""

    differs: re.Pattern[str] | None = None
    line_break: re.Pattern[str] = LINE_BREAK
    code_points: bool = False

    def grid(self, text: str) -> Grid:
        return Grid(text, self.line_break, self.code_points)


STANDARD = Dialect()
LINE_FEED_ONLY = Dialect(re.compile(r"\r(?!\n)"), re.compile(r"\n"))
ECMASCRIPT = Dialect(re.compile("[\u2028\u2029]"), re.compile("\r\n?|[\n\u2028\u2029]"))
CODE_POINTS = Dialect(ASTRAL, code_points=True)


class _OddFile:
    """A file in which the server's positions may not be LSP's."""

    def __init__(self, text: str, dialect: Dialect) -> None:
        self._marked = text.startswith(_BOM)
        self._text = text.removeprefix(_BOM)
        self._theirs, self._ours = dialect.grid(self._text), Grid(self._text)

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
        return is_word(self._text[earlier : earlier + 1]) and not is_word(self._text[max(earlier - 1, 0) : earlier])


class Columns:
    """Translates for one process. It remembers the files that need nothing, until told that they changed."""

    def __init__(self, dialect: Dialect, shown: Mapping[str, str] | None = None) -> None:
        """`shown` are the texts that the server has in place of some files."""
        self._dialect, self._shown = dialect, shown or {}
        self._plain: set[str] = set()

    def showing(self, texts: Mapping[str, str]) -> "Columns":
        return Columns(self._dialect, texts)

    def forget(self, paths: Iterable[str]) -> None:
        self._plain.difference_update(paths)

    def to_server(self, text: str) -> Callable[[Position], Position]:
        if not self._differs(text):
            return lambda position: position
        ours, theirs = Grid(text), self._dialect.grid(text)
        return lambda position: theirs.position(ours.offset(position))

    async def from_server(self, result: T) -> T:
        uris = {item.uri for item in locations_in(result) if self._dialect.differs or item.range.start.line == 0}
        unknown = {uri: path for uri in uris if (path := path_of(uri)) and path not in self._plain}
        if not unknown:
            return result

        def translate() -> tuple[T, Collection[str]]:
            files = self._read(unknown)

            def move(item: Location) -> Location:
                return Location(item.uri, files[item.uri].corrected(item.range)) if item.uri in files else item

            return relocated(result, move) if files else result, files

        translated, odd = await sized(translate, large=are_large(unknown.values()))
        self._plain.update(path for uri, path in unknown.items() if uri not in odd)
        return translated

    def _differs(self, text: str) -> bool:
        if self._dialect.differs is None or (text.isascii() and "\r" not in text):
            return False
        return bool(self._dialect.differs.search(text))

    def _read(self, paths: dict[str, str]) -> dict[str, _OddFile]:
        odd = {}
        for uri, path in paths.items():
            try:
                text = self._shown.get(path) or read_bytes(path, _MAX_FILE_BYTES).decode("utf-8", "replace")
            except OSError:
                continue
            if text.startswith(_BOM) or self._differs(text):
                odd[uri] = _OddFile(text, self._dialect)
        return odd
