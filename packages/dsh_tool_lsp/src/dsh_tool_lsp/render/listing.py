"""A list of places, a page at a time, within `maxLocations` and `maxResultChars`."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.files import are_large, peek
from dsh_lsp.kit.text import counted, printable, split_lines
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.render.body import RESERVED, Body, Shown, Silence
from dsh_tool_lsp.render.excerpt import excerpt
from dsh_tool_lsp.render.places import File, Place

_POSSIBLE = "note: possible use: "
_MAX_FOLDERS, _MAX_RECEIVERS, _MANY = 4, 12, 2000


class Row(NamedTuple):
    place: Place
    source: str | None

    def __str__(self) -> str:
        place, name = self.place, self.place.file.shown
        at = f"./{place}" if RESERVED.match(name) or name[:1].isspace() else str(place)
        parts = "(text match)" if place.text_match else "", place.label, place.text or self.source
        return printable(f"{at}: {' '.join(filter(None, parts))}" if any(parts) else at)

    def fields(self) -> dict[str, Any]:
        place = self.place
        at = {"path": place.file.name, "line": place.line, "character": place.character}
        return {**at, "source": self.source, "text_match": place.text_match, **dict(place.fields)}


class _Lines:
    """The source lines of one file at a time. Only the files of the page that is shown are ever read."""

    def __init__(self, options: Options, unquoted: Collection[str]) -> None:
        self._options, self._unquoted = options, unquoted
        self._path: str | None = None
        self._lines: list[str] = []

    def at(self, place: Place) -> str | None:
        path, may_show = place.file.path, place.file.inside or self._options.follow_dependencies
        if not (path and may_show and self._options.source_lines):
            return None
        if path != self._path:
            text = None if path in self._unquoted or holds_secrets(path) else peek(path)
            self._path, self._lines = path, [] if text is None else split_lines(text)
        return excerpt(self._lines[place.line - 1], place.character - 1) if place.line <= len(self._lines) else None


class Listing(Body):
    """The possible uses follow the places, in groups, and one offset runs through both."""

    def __init__(self, places: Sequence[Place], possible: Sequence[Place], silence: Silence, terms: Terms) -> None:
        self.more_fields: dict[str, Any] = {}
        """What JSON has beyond a list's."""
        self.head: Sequence[str] = ()
        """Lines that sum it up, and stand above each page."""
        self.about: set[File] = set()
        """The files that those speak of."""
        self.share_of_a_page = 1.0
        """Less for a list of which only the first few matter."""
        self.unquoted: Collection[str] = ()
        """The files whose places are shown without their lines."""
        self._silence, self._terms = silence, terms
        self._all = [*places, *possible]
        self._total = len(places)
        self._files = len({place.file for place in places})
        self._groups = Counter(place.heading for place in possible)

    def is_large(self, offset: int, options: Options) -> bool:
        page = self._all[offset : offset + options.max_locations]
        return len(self._all) > _MANY or are_large({place.file.path for place in page if place.file.path})

    def files(self) -> set[File]:
        return self.about.union(place.file for place in self._all)

    def shown(self, offset: int, options: Options, room: int) -> Shown:
        """As many whole locations as fit with their notes; at least one, so that paging ends."""
        lines, rows, texts = _Lines(options, self.unquoted), list[Row](), list(map(printable, self.head))
        used = sum(len(each) + 1 for each in texts) - 1
        length = math.ceil(options.max_locations * self.share_of_a_page)
        for index, place in enumerate(self._all[offset : offset + length], offset):
            rows.append(Row(place, lines.at(place)))
            texts.append(self._text(rows[-1], index, is_first=index == offset))
            used += len(texts[-1]) + 1
            if used > room:
                break
        while True:
            notes = self._paging(offset, len(rows))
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
            **self.more_fields,
        }
        return Shown(texts, fields, notes, None if self._all or self.head else self._silence)

    def _text(self, row: Row, index: int, *, is_first: bool) -> str:
        """A group's heading stands above its first place, and again at the top of a page."""
        if index < self._total:
            return str(row)
        heading = row.place.heading
        if is_first or heading != self._all[index - 1].heading:
            return printable(f"note: {self._groups[heading]} possible: {heading}") + f"\n{_POSSIBLE}{row}"
        return f"{_POSSIBLE}{row}"

    def _paging(self, offset: int, count: int) -> list[str]:
        possible, end, argument = len(self._all) - self._total, offset + count, self._terms.argument("offset")
        if count == len(self._all):
            return []
        everything = f"{counted(self._total, 'location')} in {counted(self._files, 'file')}"
        if possible:
            everything += f" and {counted(possible, 'possible use')}"
        if not count:
            return [f"{argument} {offset} is past the end of {everything}; call again with a lower {argument}"]
        onward = f"; call again with {argument} {end}" if end < len(self._all) else ""
        in_all = f"{len(self._all)}: " if possible else ""
        return [f"showing {offset + 1}-{end} of {in_all}{everything}{onward}"]

    def _rest(self, end: int) -> list[str]:
        """What the later pages hold."""
        notes, rest = [], self._all[end:]
        if rest and (self._files > 1 or len(self._all) > self._total):
            notes.append(f"the rest lie in {_folders(rest)}; {self._terms.argument('within')} narrows the list")
        receivers = Counter(place.written for place in rest if place.written)
        if receivers.total() > _MAX_RECEIVERS:
            notes.append(
                f"the possible uses among them are written {_commonest(receivers, _MAX_RECEIVERS, 'otherwise')}"
            )
        return notes


def _folders(places: Sequence[Place]) -> str:
    """The folders at the first level at which some places part."""
    files = Counter(place.file.name for place in places)
    names = {name: name.split("/") for name in files}
    depth = 1 + len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*names.values(), strict=False))))
    for deeper in range(depth, depth + 4):  # go on down while one folder has nearly all
        groups = Counter[str]()
        for name, count in files.items():
            groups["/".join(names[name][:deeper]) + ("/" if len(names[name]) > deeper else "")] += count
        if groups.most_common(1)[0][1] < 0.8 * files.total():
            break
    return _commonest(groups, _MAX_FOLDERS, "elsewhere")


def _commonest(counts: Counter[str], most: int, rest: str) -> str:
    top = counts.most_common(most)
    if others := counts.total() - sum(count for _, count in top):
        top.append((rest, others))
    return ", ".join(f"{name[-80:]} ({count})" for name, count in top)


def _size(notes: Sequence[str]) -> int:
    return sum(len(printable(note)) + len("\nnote: ") for note in notes)
