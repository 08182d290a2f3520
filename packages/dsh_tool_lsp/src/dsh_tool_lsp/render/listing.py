"""A list of places, a page at a time, within `maxLocations` and `maxResultChars`."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from dsh_lsp.kit.files import are_large, peek
from dsh_lsp.kit.text import counted, printable, split_lines
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.body import RESERVED, Shown
from dsh_tool_lsp.render.excerpt import excerpt
from dsh_tool_lsp.render.places import Place

_POSSIBLE = "note: possible use: "
_MAX_FOLDERS, _MANY = 4, 2000


class _Row(NamedTuple):
    place: Place
    source: str | None

    def __str__(self) -> str:
        file, line, character, text_match, label, text, _ = self.place
        name = f"./{file.name}" if RESERVED.match(file.name) or file.name[:1].isspace() else file.name
        detail = " ".join(filter(None, ["(text match)" * text_match, label, text or self.source]))
        return printable(f"{name}:{line}:{character}" + (f": {detail}" if detail else ""))

    def fields(self) -> dict[str, Any]:
        file, line, character, match, _, _, more = self.place
        return {
            "path": file.name,
            "line": line,
            "character": character,
            "source": self.source,
            "text_match": match,
        } | dict(more)


class _Lines:
    """The source lines of one file at a time. Only the files of the page that is shown are ever read."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._path: str | None = None
        self._lines: list[str] = []

    def at(self, place: Place) -> str | None:
        path = place.file.path
        if (
            path is None
            or not self._options.source_lines
            or not (place.file.inside or self._options.follow_dependencies)
        ):
            return None
        if path != self._path:
            text = peek(path)
            self._path, self._lines = path, [] if text is None else split_lines(text)
        return excerpt(self._lines[place.line - 1], place.character - 1) if place.line <= len(self._lines) else None


class Listing:
    """The possible uses follow the places, and one offset runs through both."""

    def __init__(self, places: Sequence[Place], possible: Sequence[Place] = (), empty: str = "No results.") -> None:
        self._empty = empty
        self._all = [*places, *possible]
        self._total = len(places)
        self._files = len({place.file for place in places})

    def is_large(self, offset: int, options: Options) -> bool:
        page = self._all[offset : offset + options.max_locations]
        return len(self._all) > _MANY or are_large({place.file.path for place in page if place.file.path})

    def outside(self) -> set[str]:
        return {place.file.path for place in self._all if place.file.path and not place.file.inside}

    def shown(self, offset: int, options: Options, room: int) -> Shown:
        """As many whole locations as fit with their note; at least one, so that paging ends."""
        lines, rows, texts, used = _Lines(options), [], [], -1
        for index, place in enumerate(self._all[offset : offset + options.max_locations], offset):
            rows.append(_Row(place, lines.at(place)))
            texts.append(_POSSIBLE * (index >= self._total) + str(rows[-1]))
            used += len(texts[-1]) + 1
            if used > room:
                break
        while True:
            notes = self._notes(offset, len(rows))
            if len(rows) <= 1 or used + _size(notes) <= room:
                notes += self._rest(offset + len(rows))
                if len(rows) <= 1 or used + _size(notes) <= room:
                    break
            used -= len(texts.pop()) + 1
            rows.pop()
        end, sure = offset + len(rows), max(self._total - offset, 0)
        fields = {
            "locations": [row.fields() for row in rows[:sure]],
            "possible": [row.fields() for row in rows[sure:]],
            "offset": offset,
            "total": self._total,
            "files": self._files,
            "next_offset": end if end < len(self._all) else None,
        }
        return Shown([self._empty] * (not self._total) + texts, fields, notes)

    def _notes(self, offset: int, count: int) -> list[str]:
        total, possible, end = self._total, len(self._all) - self._total, offset + count
        if count == len(self._all):
            return []
        everything = f"{counted(total, 'location')} in {counted(self._files, 'file')}"
        if not count:
            everything += f" and {counted(possible, 'possible use')}" * bool(possible)
            return [f"offset {offset} is past the end of {everything}; call again with a lower offset"]
        notes = [f"showing {offset + 1}-{min(end, total)} of {everything}"] * (offset < total)
        if end > total:
            notes.append(f"showing possible uses {max(offset - total, 0) + 1}-{end - total} of {possible}")
        notes[-1] += f"; call again with offset {end}" * (end < len(self._all))
        return notes

    def _rest(self, end: int) -> list[str]:
        """Where the places of later pages lie, by the folders at the first level at which they part."""
        files = Counter(place.file.name for place in self._all[end:])
        if not files or (self._files == 1 and len(self._all) == self._total):
            return []
        names = {name: name.split("/") for name in files}
        depth = 1 + len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*names.values(), strict=False))))
        for deeper in range(depth, depth + 4):  # go on down while one folder has nearly all
            groups = Counter[str]()
            for name, count in files.items():
                groups["/".join(names[name][:deeper]) + "/" * (len(names[name]) > deeper)] += count
            if groups.most_common(1)[0][1] < 0.8 * files.total():
                break
        top = groups.most_common(_MAX_FOLDERS)
        others = files.total() - sum(count for _, count in top)
        listed = ", ".join(f"{name[-80:]} ({count})" for name, count in top) + f", elsewhere ({others})" * bool(others)
        return [f"the rest lie in {listed}; within narrows the list"]


def _size(notes: Sequence[str]) -> int:
    return sum(len(printable(note)) + len("\nnote: ") for note in notes)
