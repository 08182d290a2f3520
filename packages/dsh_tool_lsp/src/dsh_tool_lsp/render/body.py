"""What an operation returns, and the lines that frame it."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from dsh_lsp.kit.text import printable
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.render.places import File

RESERVED = re.compile(r"(note|warning):|LSP_[A-Z_]+:", re.IGNORECASE)
"""At the start of a line, these are ours alone."""
_LIKE_A_LOCATION = re.compile(r"\D:\d+:\d+(:|\s*$)")


class Silence(NamedTuple):
    """The line for an answer with nothing in it. Only the service chooses between the two."""

    proved: str
    unproved: str


NO_RESULTS = Silence("No results.", "Nothing was found in what could be seen.")


class Shown(NamedTuple):
    """`lines` are safe to print, and `fields` say the same for JSON."""

    lines: Sequence[str]
    fields: dict[str, Any]
    notes: Sequence[str] = ()
    silence: Silence | None = None
    """Set if there is nothing on any page."""


class Body(ABC):
    def is_large(self, offset: int, options: Options) -> bool:
        """Whether showing it would hold the event loop up."""
        return False

    def files(self) -> set[File]:
        """Those that it names, on any page."""
        return set()

    @abstractmethod
    def shown(self, offset: int, options: Options, room: int) -> Shown:
        """As much as fits in `room` characters. It may read files."""


class Whole(NamedTuple):
    """An answer before it is cut into pages."""

    body: Body
    notes: Sequence[str]
    warnings: Sequence[str]

    def outside(self) -> set[str]:
        """The files that it names outside the workspace."""
        return {file.path for file in self.body.files() if file.path and not file.inside}


def remark_lines(notes: Sequence[str], warnings: Sequence[str]) -> list[str]:
    return [printable(f"note: {note}") for note in notes] + [printable(f"warning: {text}") for text in warnings]


def quoted(line: str) -> str:
    """A line of a server's own text, which can then neither drive a terminal nor pass for one of ours."""
    if _LIKE_A_LOCATION.search(line):
        return f" | {printable(line)}"
    return (" " if RESERVED.match(line) else "") + printable(line)
