"""Checking a server's locations against the disk: is a name still there?"""

from collections.abc import Collection

from dsh_lsp import Location, Result
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import is_word
from dsh_lsp.kit.uris import path_of
from dsh_lsp_stdio.protocol.contents import locations_in


def is_stale(result: Result, word: str, edited: Collection[str]) -> bool:
    """Whether a location in one of the `edited` files can only be from an earlier text of it. It blocks."""
    grids: dict[str, Grid | None] = {}
    for location in locations_in(result):
        if location.uri not in grids:
            path = path_of(location.uri) or ""
            grids[location.uri] = Grid(peek(path) or "") if path in edited else None
        if (grid := grids[location.uri]) and not _fits(location, word, grid):
            return True
    return False


def _fits(location: Location, word: str, grid: Grid) -> bool:
    """It may also be an alias, an operator, a whole declaration or the start of a module."""
    first, last = location.range.start, location.range.end
    if first.line != last.line or (first.line, first.character) == (0, 0) == (last.line, last.character):
        return True
    start, end, text = grid.offset(first), grid.offset(last), grid.text
    if grid.position(start) != first or word in text[start : max(end, start + len(word))]:
        return grid.position(start) == first
    split = any(is_word(text[at - 1 : at]) and is_word(text[at : at + 1]) for at in (start, end))
    piece = text[start:end] or text[start : start + 1]
    return not split and piece == piece.strip() != "" and last.character - first.character != len(word)
