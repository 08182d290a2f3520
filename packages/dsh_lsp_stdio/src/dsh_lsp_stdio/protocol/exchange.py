"""One request's time with a process: its messages, its patience, and the doubts that it gathers."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from dsh_lsp import Context, ErrorCode, Location, LspError, Position, Result, Source
from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.text import line_of, word_at
from dsh_lsp.kit.threads import sized
from dsh_lsp.model.requests import AtPosition, InFile, Request
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.columns import Columns
from dsh_lsp_stdio.protocol.decode import Decoder, decode
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.published import Push
from dsh_lsp_stdio.wire.connection import ResponseError

# RequestCancelled, ContentModified and ServerCancelled: the server's state moved under the request.
_ASK_AGAIN = (-32800, -32801, -32802)
_MAX_ASKS = 20
# Waiting ends this much before the deadline, to leave time for whatever answer the server has.
_RESERVE_SHARE, _RESERVE_SECONDS = 0.2, 5.0
_MANY_ITEMS = 1000
_SWAMPED_SECONDS = 2


class Opening(Enum):
    """When a batch of definitions opens a file."""

    ALWAYS = auto()
    IF_NOTHING_FOUND = auto()
    FOR_MANY = auto()


class Habits(Protocol):
    """What an exchange needs to know of the kind of server."""

    opening: Opening
    known: set[str]
    resolved: dict[tuple[Path, Position], Sequence[Location]]

    async def request(self, method: str, params: Any, *, cancellable: bool) -> Any: ...

    def means_nothing(self, error: ResponseError) -> bool: ...

    async def is_guess(self, exchange: "Exchange", source: Source, line: str, position: Position) -> bool: ...

    async def diagnostics(self, exchange: "Exchange") -> list[Any] | None: ...

    def opened(self, source: Source, *, keep: bool = False) -> AbstractContextManager[int]: ...


class Row(NamedTuple):
    """How one class of request is put to a server.

    `searches` says that the answer depends on files that the queried one does not import. `names` says
    that its locations are of the name asked about. `alone` has the file opened anew, and no other
    open. `perform` is for a request that takes more than one message.
    """

    method: str
    capability: str | None
    parameters: "Callable[[Exchange], Any]"
    decoder: Decoder[Result]
    searches: bool = False
    names: bool = False
    alone: bool = False
    perform: "Callable[[Exchange], Awaitable[Result]] | None" = None


class Exchange:
    def __init__(
        self, client: Client, habits: Habits, columns: Columns, row: Row, request: Request[Any], context: Context
    ) -> None:
        self.client, self.habits, self.columns, self.row = client, habits, columns, row
        self.request: Any = request
        self.path = str(request.source.path) if isinstance(request, InFile) else ""
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self.version = 0
        self.pushes: list[Push] = []
        """The queried document's version, and the diagnostics that were pushed since it was opened."""
        self.late = False
        """Whether a wait was cut short by the deadline."""
        self.among_others = False
        """Whether it is one of many checks. It is then taken as it is given, and leaves other documents alone."""
        self.is_second_look = False
        """Whether it is for one of the files of a second look."""
        self.on_trial = False
        """Whether the server has been shown some text that is not on disk."""
        self.context = context
        left = context.deadline - time.monotonic()
        self.patience = context.deadline - min(left * _RESERVE_SHARE, _RESERVE_SECONDS)

    @property
    def searches(self) -> bool:
        return self.row.searches

    @cached_property
    def word(self) -> str:
        """The name that is asked about. Servers also take the position just past it."""
        if not isinstance(self.request, AtPosition):
            return str(getattr(self.request, "name", ""))
        position = self.request.position
        line = line_of(self.request.source.text, position.line)
        return word_at(line, position.character) or word_at(line, max(position.character - 1, 0))

    async def wait(self, work: Awaitable[object], doing: str) -> bool:
        """Await `work`, or give it up in time to ask anyway, with a warning. Return whether it finished.

        It is given up at once when the server's progress shows that it will outlast the whole call.
        """
        label, progress = self.client.launch.label, self.client.progress
        self.context.report(f"{label} is {doing}")
        try:
            async with asyncio.timeout(self.patience - time.monotonic()) as limit:
                with progress.cutting_short(limit, self.context.call.end):
                    await work
        except TimeoutError:
            if not self.late:
                self.warnings.append(f"{label} is still {doing}{progress.count}, so this may be incomplete; call again")
            self.late = True
            return False
        return True

    async def ask(self) -> Result:
        """Put the request to the server. Positions in the result are still the server's."""
        if self.row.perform:
            return await self.row.perform(self)
        call = self.context.call
        if call.has_own_answer and self.request.source.on_disk and self.client.progress.outlasts(call.end):
            return await self._ask_briefly()
        return await self.decoded(await self.send(self.row.method, self.row.parameters(self)))

    async def _ask_briefly(self) -> Result:
        """The request is left to finish and its file kept, so that the next call finds that parsed.

        So it is not for a made-up text, which must not stay open.
        """
        try:
            async with asyncio.timeout(_SWAMPED_SECONDS):
                found = await self.send(self.row.method, self.row.parameters(self), cancellable=False)
        except TimeoutError:
            with self.habits.opened(self.request.source, keep=True):
                pass
            busy = f"{self.client.launch.label} is busy{self.client.progress.count}"
            message = f"{busy}, and is yet to read {self.listed([self.path])}; call again"
            raise LspError(ErrorCode.TIMEOUT, message) from None
        return await self.decoded(found)

    async def send(self, method: str, params: Any, *, cancellable: bool = True) -> Any:
        """One of many checks is left to finish, since a question may cut it off and the server be slow to notice."""
        asks, cancellable = 0, cancellable and not self.among_others
        while True:
            asks += 1
            try:
                return await self.habits.request(method, params, cancellable=cancellable)
            except ResponseError as error:
                if self.habits.means_nothing(error):
                    return None
                if error.code not in _ASK_AGAIN or asks == _MAX_ASKS:
                    raise
            await self.wait(self.client.until_idle(), "loading")

    async def decoded(self, result: Any) -> Result:
        uri = identifier(self.path)["uri"] if self.path and result else ""
        return await sized(lambda: decode(self.row.decoder, result, uri), large=is_large(result))

    def nothing(self) -> Result:
        return decode(self.row.decoder, None)

    def doubt(self, doing: str, error: ResponseError) -> None:
        """A step that the answer rests on has failed."""
        cause = " ".join(error.message.split())[:200]
        warning = f"{self.client.launch.label} failed while {doing}, so this may be incomplete. It says: {cause}"
        if warning not in self.warnings:
            self.warnings.append(warning)

    def listed(self, paths: Collection[str]) -> str:
        """A few files by name, for a warning or a note."""
        names = sorted(relative(path, self.client.root) for path in paths)
        return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def is_large(result: Any) -> bool:
    """Whether a list holds many items, with the members of its symbols and the sites of its calls."""
    if not isinstance(result, list):
        return False
    nested = (item.get("children") or item.get("fromRanges") for item in result[:_MANY_ITEMS] if isinstance(item, dict))
    return len(result) + sum(len(each) for each in nested if isinstance(each, list)) > _MANY_ITEMS


def position_params(path: str, position: Position) -> dict[str, Any]:
    return {"textDocument": identifier(path), "position": {"line": position.line, "character": position.character}}
