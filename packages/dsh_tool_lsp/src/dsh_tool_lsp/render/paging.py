"""Keeping an answer within `maxLocations` and `maxResultChars`. Notes and warnings are never cut."""

import re
from collections.abc import Sequence

from dsh_lsp import Source
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import counted, split_lines
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.answer import Page, Row, quoted
from dsh_tool_lsp.render.excerpt import excerpt
from dsh_tool_lsp.render.places import Place

_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")
_CUT = "… (cut at maxResultChars)"


class _Lines:
    """The source lines of one file at a time. Only the files of the page that is shown are ever read."""

    def __init__(self, queried: Source) -> None:
        self._queried = queried
        self._path: str | None = None
        self._lines: list[str] = []

    def at(self, place: Place) -> str | None:
        path = place.file.path
        if path is None:
            return None
        if path != self._path:
            text = self._queried.text if path == str(self._queried.path) else peek(path)
            self._path, self._lines = path, [] if text is None else split_lines(text)
        return excerpt(self._lines[place.line - 1], place.character - 1) if place.line <= len(self._lines) else None


def paginate(places: Sequence[Place], offset: int, queried: Source, options: Options, room: int) -> Page:
    """As many whole locations as fit in `room` characters with their note; at least one, so that paging ends."""
    lines, rows, used = _Lines(queried), [], -1
    for place in places[offset : offset + options.max_locations]:
        rows.append(Row(place, lines.at(place) if options.source_lines else None))
        used += len(str(rows[-1])) + 1
        if used > room:
            break
    page = Page(rows, offset, len(places), len({place.file for place in places}))
    while len(rows) > 1 and used + sum(len(f"\nnote: {note}") for note in paging_notes(page)) > room:
        used -= len(str(rows.pop())) + 1
    return page


def paging_notes(page: Page) -> list[str]:
    if len(page.rows) == page.total:
        return []
    everything = f"{counted(page.total, 'location')} in {counted(page.files, 'file')}"
    if not page.rows:
        return [f"offset {page.offset} is past the end of {everything}; call again with a lower offset"]
    showing = f"showing {page.offset + 1}-{page.offset + len(page.rows)} of {everything}"
    return [showing if page.next_offset is None else f"{showing}; call again with offset {page.next_offset}"]


def fit_markdown(markdown: str, room: int) -> str:
    """Hover text that is safe to print, fits in `room` characters, and leaves no code fence open."""
    text = "\n".join(map(quoted, markdown[: max(room, 0) + 1].split("\n")))
    if len(whole := text + _closing(text)) <= room:
        return whole
    end = room - len(_CUT) - 1
    while end > 0 and len(kept := text[:end].rstrip() + _closing(text[:end].rstrip())) > room - len(_CUT) - 1:
        end -= len(kept) - (room - len(_CUT) - 1)
    return f"{kept}\n{_CUT}" if end > 0 else _CUT if markdown else ""


def _closing(text: str) -> str:
    """The line that closes the fence that `text` leaves open, if it does."""
    fence = ""
    for match in filter(None, map(_FENCE.fullmatch, text.split("\n"))):
        if not fence:
            fence = match[1]
        elif match[1].startswith(fence) and not match[2].strip():
            fence = ""
    return fence and f"\n{fence}"
