"""One face for every provider, so that a tool need not know how much a host can do."""

import time
from collections.abc import Collection, Sequence
from typing import Any

from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.routing import language_of
from dsh_lsp.model.checking import Check, Checked
from dsh_lsp.model.ports import OF_EVERY_PROVIDER, Capable, Context, Operation, Query
from dsh_lsp.model.requests import Definition, Definitions, Diagnostics, R, Request
from dsh_lsp.model.results import Problems, Resolutions
from dsh_lsp.model.values import Location, Server
from dsh_lsp.runtime.checks import check_result
from dsh_lsp.runtime.source import read_source

_OF_ONE_POSITION = (ErrorCode.SERVER_FAILED, ErrorCode.MALFORMED_RESPONSE)


class Adapter:
    """A request that the provider has declared goes to `answer`, and one of the four operations to `query`.

    A request about many positions or files is asked one by one of a provider that has not declared it.
    """

    def __init__(self, provider: Any, server: Server, max_document_bytes: int) -> None:
        self._provider, self._server, self._max_bytes = provider, server, max_document_bytes
        requests = provider.requests if isinstance(provider, Capable) else ()
        # A provider may have members of these names for reasons of its own.
        kinds = requests if isinstance(requests, Collection) else ()
        self._declared = frozenset(kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Request))

    def offers(self, kind: type[Request[Any]]) -> bool:
        return kind in self._declared or kind in OF_EVERY_PROVIDER.values()

    async def answer(self, request: Request[R], context: Context) -> R:
        return check_result(await self._unchecked(request, context), request, self._server)

    async def _unchecked(self, request: Any, context: Context) -> object:
        if type(request) in self._declared:
            return await self._provider.answer(request, context)
        if type(request) in OF_EVERY_PROVIDER.values():
            query = Query(
                Operation(request.operation), request.source, request.position, context.deadline, context.report
            )
            return await self._provider.query(query)
        if isinstance(request, Definitions):
            return await self._each_definition(request, context)
        if isinstance(request, Check) and Diagnostics in self._declared:
            return await self._each_file(request, context)
        offered = dict.fromkeys([*Operation, *sorted(kind.operation for kind in self._declared)])
        message = f'the host "{self._server.host}" of server "{self._server.name}" does not offer {request.operation}'
        raise LspError(ErrorCode.UNSUPPORTED_OPERATION, f"{message}; it is asked for {', '.join(offered)}")

    async def _each_definition(self, request: Definitions, context: Context) -> Resolutions:
        end = time.monotonic() + request.seconds
        spots = [(source, position) for source, positions in request.files for position in positions]
        found: list[Sequence[Location] | None] = [None] * len(spots)
        failures = {}
        for index, spot in enumerate(spots):
            if time.monotonic() >= end:
                break
            try:
                found[index] = (await self.answer(Definition(*spot), context)).locations
            except LspError as error:
                if error.code is ErrorCode.TIMEOUT:
                    break
                if error.code not in _OF_ONE_POSITION:
                    raise
                found[index], failures[index] = (), " ".join(error.message.split())[:400]
        return Resolutions(found, failures=failures)

    async def _each_file(self, request: Check, context: Context) -> Checked:
        end = time.monotonic() + request.seconds
        found: dict[str, Problems] = {}
        for path in request.paths:
            if time.monotonic() >= end:
                break
            try:
                source = read_source(request.workspace, path, language_of(self._server, path) or "", self._max_bytes)
            except LspError as error:
                found[path] = Problems(None, [error.message])
            else:
                found[path] = await self.answer(Diagnostics(source), context)
        return Checked(found)
