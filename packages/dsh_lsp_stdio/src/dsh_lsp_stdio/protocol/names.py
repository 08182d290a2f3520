"""Putting a location on its name. Some servers begin it at the qualifier, where it could not be passed back."""

from dsh_lsp import Location, Range
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import find_word, utf16_length
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.kit.uris import path_of
from dsh_lsp_stdio.protocol.contents import T, locations_in, relocated


async def on_names(result: T, word: str) -> T:
    longest = utf16_length(word) + 1  # a sigil belongs to the name
    grids: dict[str, Grid] = {}

    def is_wide(item: Location) -> bool:
        start, end = item.range.start, item.range.end
        return start.line == end.line and end.character - start.character > longest

    def move(item: Location) -> Location:
        if not is_wide(item):
            return item
        if item.uri not in grids:
            grids[item.uri] = Grid(peek(path_of(item.uri) or "") or "")
        grid = grids[item.uri]
        start = grid.offset(item.range.start)
        piece = grid.text[start : grid.offset(item.range.end)]
        if len(piece) - len(word) not in find_word(piece, word) or piece[-len(word) - 1 :][:1] not in ".:\\":
            return item
        return Location(item.uri, Range(grid.position(start + len(piece) - len(word)), item.range.end))

    return await in_thread(lambda _: relocated(result, move)) if any(map(is_wide, locations_in(result))) else result
