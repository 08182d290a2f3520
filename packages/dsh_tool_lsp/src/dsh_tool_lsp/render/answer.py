"""An answer, cut to size, as text and as JSON."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from dsh_lsp import Operation
from dsh_lsp.kit.text import printable
from dsh_tool_lsp.render.places import Place

# At the start of a line, these are ours alone.
_RESERVED = re.compile(r"(note|warning):|LSP_[A-Z_]+:", re.IGNORECASE)


class Row(NamedTuple):
    place: Place
    source: str | None

    def __str__(self) -> str:
        file, line, character, text_match = self.place
        name = f"./{file.name}" if _RESERVED.match(file.name) or file.name[:1].isspace() else file.name
        detail = " ".join(filter(None, ["(text match)" * text_match, self.source]))
        return printable(f"{name}:{line}:{character}" + (f": {detail}" if detail else ""))


class Page(NamedTuple):
    rows: Sequence[Row] = ()
    offset: int = 0
    total: int = 0
    files: int = 0

    @property
    def next_offset(self) -> int | None:
        end = self.offset + len(self.rows)
        return end if end < self.total else None


class Answer(NamedTuple):
    """`body` is a page of locations, or hover text that is already safe to print."""

    operation: Operation
    body: Page | str
    notes: Sequence[str]
    warnings: Sequence[str]

    def text(self) -> str:
        if isinstance(self.body, str):
            lines = [self.body or "No hover information."]
        else:
            lines = [str(row) for row in self.body.rows] if self.body.total else ["No results."]
        return "\n".join([*lines, *remarks(self.notes, self.warnings)])

    def json(self) -> dict[str, Any]:
        body: dict[str, Any]
        if isinstance(self.body, str):
            body = {"hover": self.body or None}
        else:
            body = {
                "locations": [
                    {
                        "path": file.name,
                        "line": line,
                        "character": character,
                        "source": source,
                        "text_match": match,
                    }
                    for (file, line, character, match), source in self.body.rows
                ],
                "offset": self.body.offset,
                "total": self.body.total,
                "files": self.body.files,
                "next_offset": self.body.next_offset,
            }
        return {
            "operation": self.operation,
            **body,
            "notes": list(self.notes),
            "warnings": list(self.warnings),
        }


def remarks(notes: Sequence[str], warnings: Sequence[str]) -> list[str]:
    return [printable(f"note: {note}") for note in notes] + [printable(f"warning: {text}") for text in warnings]


def quoted(line: str) -> str:
    """A line of a server's own text, which can then neither drive a terminal nor pass for one of ours."""
    return (" " if _RESERVED.match(line) else "") + printable(line)
