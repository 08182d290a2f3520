"""The values that pass between a tool, the seam and a host."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from attrs import frozen


class Operation(StrEnum):
    """All that can be asked. There is no way to send raw protocol."""

    DEFINITION = "goToDefinition"
    REFERENCES = "findReferences"
    IMPLEMENTATION = "goToImplementation"
    HOVER = "hover"


@frozen
class Position:
    r"""Counted from zero, in UTF-16 units. Lines end at `\r\n`, `\r` or `\n`. A byte order mark is no column."""

    line: int
    character: int


@frozen
class Range:
    start: Position
    end: Position


@frozen
class Location:
    uri: str
    range: Range


@frozen
class Locations:
    """Locations in the server's order, duplicates included.

    `warnings` are the reasons why the answer may be incomplete. `notes` help with the next query.
    """

    locations: Sequence[Location] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class HoverPart:
    """Markdown; or, with a `language`, text to show as it stands."""

    text: str
    language: str | None = None


@frozen
class Hover:
    """The answer to `hover`, with `warnings` and `notes` as in `Locations`."""

    parts: Sequence[HoverPart] = ()
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()


@frozen
class Server:
    """An enabled entry of `lsp.json`, with its variables expanded.

    Extensions are in lower case, with their dot. `options` holds the keys that the seam does not know,
    `origin` is the file that holds the entry, and `workspace` is the one that was mounted.
    """

    name: str
    host: str
    extension_to_language: Mapping[str, str]
    options: Mapping[str, Any]
    origin: Path
    workspace: Path


@frozen
class Source:
    """A file as it was read, without a byte order mark. Both paths are absolute and free of symlinks."""

    workspace: Path
    path: Path
    text: str
    language_id: str


def _discard(text: str) -> None:
    """Stand in for a caller that wants no progress."""


@frozen
class Query:
    """One question. `deadline` is a `time.monotonic()` value; `report` tells the caller what it waits for."""

    operation: Operation
    source: Source
    position: Position
    deadline: float
    report: Callable[[str], None] = _discard


@runtime_checkable
class Provider(Protocol):
    """Answers for one server, in any workspace. Queries may overlap and may be cancelled."""

    async def query(self, query: Query) -> Locations | Hover:
        """Return `Hover` for `hover` and `Locations` for the rest, or raise `LspError`, by the deadline."""

    async def aclose(self) -> None:
        """End all that the provider started."""


@frozen
class ToolResult:
    text: str
    is_error: bool = False


@runtime_checkable
class Tool(Protocol):
    """What a harness offers to its model."""

    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def parameters(self) -> dict[str, Any]:
        """The JSON Schema of the arguments."""

    async def call(
        self,
        arguments: Mapping[str, Any],
        *,
        workspace: str | PathLike[str] | None = None,
        report: Callable[[str], None] | None = None,
    ) -> ToolResult:
        """Answer in the mounted workspace, or in the one named. A failure is a result, not an exception."""
