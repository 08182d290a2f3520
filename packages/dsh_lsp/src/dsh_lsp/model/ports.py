"""What a host and a tool must be."""

import time
from collections.abc import Callable, Collection, Mapping
from enum import StrEnum
from os import PathLike
from typing import Any, Protocol, runtime_checkable

from attrs import field, frozen

from dsh_lsp.model.requests import AtPosition, Definition, Describe, Implementation, R, References, Request
from dsh_lsp.model.results import Hover, Locations
from dsh_lsp.model.timing import CallTime
from dsh_lsp.model.values import Position, Source


class Operation(StrEnum):
    """What every provider is asked. It never grows: a provider cannot refuse a member that it does not know."""

    DEFINITION = "goToDefinition"
    REFERENCES = "findReferences"
    IMPLEMENTATION = "goToImplementation"
    HOVER = "hover"


OF_EVERY_PROVIDER: dict[Operation, type[AtPosition[Any]]] = {
    Operation.DEFINITION: Definition,
    Operation.REFERENCES: References,
    Operation.IMPLEMENTATION: Implementation,
    Operation.HOVER: Describe,
}


def discard(text: str) -> None:
    """Stand in for a caller that wants no progress."""


@frozen
class Query:
    """One question. `deadline` is a `time.monotonic()` value; `report` tells the caller what it waits for."""

    operation: Operation
    source: Source
    position: Position
    deadline: float
    report: Callable[[str], None] = discard


@frozen
class Context:
    """What goes with a request: `deadline` and `report`, as in `Query`."""

    deadline: float
    report: Callable[[str], None] = discard
    call: CallTime = field(kw_only=True)

    @call.default
    def _is_the_whole_call(self) -> CallTime:
        now = time.monotonic()
        return CallTime(now, self.deadline - now)


@runtime_checkable
class Provider(Protocol):
    """Answers for one server, in any workspace. Queries may overlap and may be cancelled."""

    async def query(self, query: Query) -> Locations | Hover:
        """Return `Hover` for `hover` and `Locations` for the rest, or raise `LspError`, by the deadline."""

    async def aclose(self) -> None:
        """End all that the provider started."""


@runtime_checkable
class Capable(Protocol):
    """What a provider adds in order to be sent more than `Operation`. One that lists those four needs no `query`."""

    @property
    def requests(self) -> Collection[type[Request[Any]]]:
        """The classes of request that go to `answer`."""

    async def answer(self, request: Request[R], context: Context) -> R:
        """Return the request's result, or raise `LspError`, by the deadline."""


@frozen
class ToolResult:
    """`data` is the same answer as values that JSON can hold, where the tool has them."""

    text: str
    is_error: bool = False
    data: Mapping[str, Any] | None = field(default=None, eq=False, repr=False)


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
