"""One query's turn with a process: its request, its patience, and the doubts that it gathers."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable, Collection
from functools import cached_property

from dsh_lsp import Hover, Locations, Operation, Position, Query
from dsh_lsp.kit.text import split_lines, word_at
from dsh_lsp.kit.uris import path_of
from dsh_lsp_stdio.protocol.client import FEATURES, Client
from dsh_lsp_stdio.protocol.decode import decode
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.wire.connection import ResponseError

# RequestCancelled, ContentModified and ServerCancelled: the server's state moved under the request.
_ASK_AGAIN = (-32800, -32801, -32802)
_MAX_ASKS = 20
# Waiting ends this much before the deadline, to leave time for whatever answer the server has.
_RESERVE_SHARE, _RESERVE_SECONDS = 0.2, 5.0


def files_in(answer: Locations | Hover) -> set[str]:
    uris = {location.uri for location in answer.locations} if isinstance(answer, Locations) else set()
    return {path for uri in uris if (path := path_of(uri))}


def is_empty(answer: Locations | Hover) -> bool:
    return not (answer.parts if isinstance(answer, Hover) else answer.locations)


class Exchange:
    def __init__(
        self, client: Client, query: Query, position: Position, means_nothing: Callable[[ResponseError], bool]
    ) -> None:
        self.query = query
        self.path = str(query.source.path)
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self.late = False
        """Whether a wait was cut short by the deadline."""
        self._client = client
        self._position = position
        self._means_nothing = means_nothing
        left = query.deadline - time.monotonic()
        self._patience = query.deadline - min(left * _RESERVE_SHARE, _RESERVE_SECONDS)

    @property
    def searches(self) -> bool:
        """Whether the answer depends on files that the queried one does not import."""
        return self.query.operation in (Operation.REFERENCES, Operation.IMPLEMENTATION)

    @cached_property
    def word(self) -> str:
        """The name that is asked about. Servers also take the position just past it."""
        position = self.query.position
        line = "".join(split_lines(self.query.source.text)[position.line : position.line + 1])
        return word_at(line, position.character) or word_at(line, max(position.character - 1, 0))

    async def wait(self, work: Awaitable[object], doing: str) -> bool:
        """Await `work`, or give it up in time to ask anyway, with a warning. Return whether it finished."""
        label = self._client.launch.label
        self.query.report(f"{label} is {doing}")
        try:
            async with asyncio.timeout(self._patience - time.monotonic()):
                await work
        except TimeoutError:
            if not self.late:
                self.warnings.append(f"{label} is still {doing}, so this may be incomplete; call again")
            self.late = True
            return False
        return True

    async def ask(self) -> Locations | Hover:
        """Send the query's request. Positions in the answer are still the server's."""
        operation, at = self.query.operation, self._position
        params: dict[str, object] = {
            "textDocument": identifier(self.query.source.path),
            "position": {"line": at.line, "character": at.character},
        }
        if operation is Operation.REFERENCES:
            params["context"] = {"includeDeclaration": True}
        asks = 0
        while True:
            asks += 1
            try:
                result = await self._client.connection.request(f"textDocument/{FEATURES[operation]}", params)
                return decode(operation, result)
            except ResponseError as error:
                if self._means_nothing(error):
                    return decode(operation, None)
                if error.code not in _ASK_AGAIN or asks == _MAX_ASKS:
                    raise
            await self.wait(self._client.until_idle(), "loading")

    def listed(self, paths: Collection[str]) -> str:
        """A few files by name, for a warning or a note."""
        names = sorted(os.path.relpath(path, self._client.root).replace(os.sep, "/") for path in paths)
        return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
