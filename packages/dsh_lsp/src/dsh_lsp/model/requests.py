"""All that can be asked, each with the type of its result. There is no way to send raw protocol."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from attrs import Factory, field, frozen

from dsh_lsp.model.results import Calls, Hover, Locations, Problems, Resolutions, Result, Symbols
from dsh_lsp.model.values import Position, Source

__all__ = [
    "AtPosition",
    "Definition",
    "Definitions",
    "Describe",
    "Diagnostics",
    "DocumentSymbols",
    "Implementation",
    "InFile",
    "InWorkspace",
    "IncomingCalls",
    "OutgoingCalls",
    "R",
    "References",
    "Request",
    "TypeDefinition",
    "WorkspaceSymbols",
]

R = TypeVar("R", bound=Result)


class Request(Generic[R]):
    """`operation` is its name in messages."""

    __slots__ = ()
    workspace: Path
    operation: ClassVar[str]
    result: ClassVar[type[Result]]


@frozen
class InFile(Request[R]):
    """It goes to the file's server."""

    source: Source
    workspace: Path = field(init=False, default=Factory(lambda self: self.source.workspace, takes_self=True))


@frozen
class AtPosition(InFile[R]):
    position: Position


@frozen
class InWorkspace(Request[R]):
    """It goes to the server that it names."""

    server: str
    workspace: Path


@frozen
class Definition(AtPosition[Locations]):
    operation, result = "goToDefinition", Locations


@frozen
class References(AtPosition[Locations]):
    """The declaration is one of them."""

    operation, result = "findReferences", Locations


@frozen
class Implementation(AtPosition[Locations]):
    operation, result = "goToImplementation", Locations


@frozen
class Describe(AtPosition[Hover]):
    operation, result = "hover", Hover


@frozen
class TypeDefinition(AtPosition[Locations]):
    operation, result = "goToTypeDefinition", Locations


@frozen
class IncomingCalls(AtPosition[Calls]):
    operation, result = "incomingCalls", Calls


@frozen
class OutgoingCalls(AtPosition[Calls]):
    operation, result = "outgoingCalls", Calls


@frozen
class Diagnostics(InFile[Problems]):
    operation, result = "diagnostics", Problems


@frozen
class DocumentSymbols(InFile[Symbols]):
    operation, result = "documentSymbol", Symbols


@frozen
class WorkspaceSymbols(InWorkspace[Symbols]):
    """The server chooses how names match, and may cap the list."""

    operation, result = "workspaceSymbol", Symbols
    name: str


@frozen
class Definitions(InWorkspace[Resolutions]):
    """The definition at many positions, in one turn of the server. After `seconds` of that turn, no more are begun."""

    operation, result = "goToDefinition", Resolutions
    files: Sequence[tuple[Source, Sequence[Position]]]
    seconds: float
