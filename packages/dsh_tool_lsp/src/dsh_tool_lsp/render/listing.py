"""A list of places, a page at a time, within `maxLocations` and `maxResultChars`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import counted, printable, split_lines
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.body import RESERVED, Shown
from dsh_tool_lsp.render.excerpt import excerpt
from dsh_tool_lsp.render.places import Place


class _Row(NamedTuple):
    place: Place
    source: str | None

    def __str__(self) -> str:
        file, line, character, text_match = self.place
        name = f"./{file.name}" if RESERVED.match(file.name) or file.name[:1].isspace() else file.name
        detail = " ".join(filter(None, ["(text match)" * text_match, self.source]))
        return printable(f"{name}:{line}:{character}" + (f": {detail}" if detail else ""))

    def fields(self) -> dict[str, Any]:
        file, line, character, match = self.place
        return {"path": file.name, "line": line, "character": character, "source": self.source, "text_match": match}


class _Lines:
    """The source lines of one file at a time. Only the files of the page that is shown are ever read."""

    def __init__(self) -> None:
        self._path: str | None = None
        self._lines: list[str] = []

    def at(self, place: Place) -> str | None:
        path = place.file.path
        if path is None:
            return None
        if path != self._path:
            text = peek(path)
            self._path, self._lines = path, [] if text is None else split_lines(text)
        return excerpt(self._lines[place.line - 1], place.character - 1) if place.line <= len(self._lines) else None


class Listing:
    def __init__(self, places: Sequence[Place]) -> None:
        self.places = places
        self._files = len({place.file for place in places})

    def shown(self, offset: int, options: Options, room: int) -> Shown:
        """As many whole locations as fit with their note; at least one, so that paging ends."""
        lines, rows, used, total = _Lines(), [], -1, len(self.places)
        for place in self.places[offset : offset + options.max_locations]:
            rows.append(_Row(place, lines.at(place) if options.source_lines else None))
            used += len(str(rows[-1])) + 1
            if used > room:
                break
        while len(rows) > 1 and used + sum(len(f"\nnote: {note}") for note in self._notes(offset, len(rows))) > room:
            used -= len(str(rows.pop())) + 1
        end = offset + len(rows)
        fields = {
            "locations": [row.fields() for row in rows],
            "offset": offset,
            "total": total,
            "files": self._files,
            "next_offset": end if end < total else None,
        }
        return Shown(list(map(str, rows)) if total else ["No results."], fields, self._notes(offset, len(rows)))

    def _notes(self, offset: int, count: int) -> list[str]:
        total, end = len(self.places), offset + count
        if count == total:
            return []
        everything = f"{counted(total, 'location')} in {counted(self._files, 'file')}"
        if not count:
            return [f"offset {offset} is past the end of {everything}; call again with a lower offset"]
        return [f"showing {offset + 1}-{end} of {everything}" + f"; call again with offset {end}" * (end < total)]
