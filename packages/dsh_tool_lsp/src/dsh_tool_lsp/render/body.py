"""What an operation returns, and the lines that frame it."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from dsh_lsp.kit.text import printable
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.places import File

RESERVED = re.compile(r"(note|warning):|LSP_[A-Z_]+:", re.IGNORECASE)
"""At the start of a line, these are ours alone."""


class Shown(NamedTuple):
    """`lines` are safe to print, and `fields` say the same for JSON."""

    lines: Sequence[str]
    fields: dict[str, Any]
    notes: Sequence[str] = ()


class Body(Protocol):
    def is_large(self, offset: int, options: Options) -> bool:
        """Whether showing it would hold the event loop up."""

    def files(self) -> set[File]:
        """Those that it names, on any page."""

    def shown(self, offset: int, options: Options, room: int) -> Shown:
        """As much as fits in `room` characters. It may read files."""


def remark_lines(notes: Sequence[str], warnings: Sequence[str]) -> list[str]:
    return [printable(f"note: {note}") for note in notes] + [printable(f"warning: {text}") for text in warnings]


def quoted(line: str) -> str:
    """A line of a server's own text, which can then neither drive a terminal nor pass for one of ours."""
    return (" " if RESERVED.match(line) else "") + printable(line)
