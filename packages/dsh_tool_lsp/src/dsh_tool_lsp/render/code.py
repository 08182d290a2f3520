"""Declarations with their source, a page at a time."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp.kit.text import counted, printable
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.terms import Terms
from dsh_tool_lsp.render.body import NO_RESULTS, Body, Shown
from dsh_tool_lsp.render.listing import Row
from dsh_tool_lsp.render.places import File, Place

_LONGEST_LINE = 1000
_NOTE_CHARACTERS = 100


class Line(NamedTuple):
    """Printed, it begins with a space, so that it can pass for no location, note or warning."""

    file: File
    number: int
    text: str

    def __str__(self) -> str:
        text = self.text if len(self.text) <= _LONGEST_LINE else f"{self.text[:_LONGEST_LINE]}…"
        return printable(f" {self.number:>4} | {text}").rstrip()


class SourceLines(Body):
    """One offset runs through the places and the lines."""

    def __init__(self, rows: Sequence[Place | Line], terms: Terms) -> None:
        self._rows, self._terms = rows, terms

    def files(self) -> set[File]:
        return {row.file for row in self._rows}

    def shown(self, offset: int, options: Options, room: int) -> Shown:
        texts, used = list[str](), _NOTE_CHARACTERS
        for row in self._rows[offset:]:
            text = str(row if isinstance(row, Line) else Row(row, None))
            used += len(text) + 1
            if texts and used > room:
                break
            texts.append(text)
        end, total, argument = offset + len(texts), len(self._rows), self._terms.argument("offset")
        page = self._rows[offset:end]
        fields = {
            "locations": [Row(row, None).fields() for row in page if isinstance(row, Place)],
            "lines": [
                {"path": row.file.name, "line": row.number, "text": row.text} for row in page if isinstance(row, Line)
            ],
            "offset": offset,
            "next_offset": end if end < total else None,
        }
        notes = []
        if end < total:
            notes.append(f"showing {offset + 1}-{end} of {counted(total, 'line')}; call again with {argument} {end}")
        elif total and not texts:
            notes.append(f"{argument} {offset} is past the end of {counted(total, 'line')}")
        return Shown(texts, fields, notes, None if total else NO_RESULTS)
