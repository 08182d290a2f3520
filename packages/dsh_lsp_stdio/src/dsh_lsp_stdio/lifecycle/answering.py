"""Asking a process that is up to date, and turning what it says into the seam's result or a coded error."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from dsh_lsp import ErrorCode, LspError, Result
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import line_of
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.requests import AtPosition
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.contents import without_files
from dsh_lsp_stdio.protocol.decode import ShapeError
from dsh_lsp_stdio.protocol.diagnostics import flush_pushes
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.names import on_names
from dsh_lsp_stdio.protocol.operations import ROWS
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.wire.connection import INTERNAL_ERROR, METHOD_NOT_FOUND, ResponseError


class InternalError(LspError):
    """The server's own state may be broken, and stay so."""


def offered_by(client: Client) -> list[str]:
    operations = (
        kind.operation for kind, row in ROWS.items() if row.capability and client.supports(row.capability, row.method)
    )
    return list(dict.fromkeys(operations))


@contextmanager
def failures_named(exchange: Exchange) -> Iterator[None]:
    operation, label = exchange.request.operation, exchange.client.launch.label
    try:
        yield
    except ResponseError as error:
        if error.code == METHOD_NOT_FOUND:
            raise _unsupported(exchange) from None
        failure = InternalError if error.code == INTERNAL_ERROR else LspError
        raise failure(ErrorCode.SERVER_FAILED, f"{label} answered {operation} with an error: {error}") from None
    except ShapeError as error:
        message = f"{label} answered {operation} in a shape that LSP does not allow: {error}"
        raise LspError(ErrorCode.MALFORMED_RESPONSE, message) from None


async def answer(exchange: Exchange, profile: Profile) -> Result:
    if not exchange.client.supports(exchange.row.capability, exchange.row.method):
        raise _unsupported(exchange)
    with failures_named(exchange):
        if exchange.path:
            if not exchange.among_others and exchange.request.source.on_disk:
                _read_again(exchange)
            result = await _in_file(exchange, profile)
        else:
            result = await profile.answer_for_workspace(exchange)
    if worktrees := profile.feed.worktrees:  # each is a workspace of its own, though a server may wander into it
        result = without_files(result, lambda path: any(is_inside(path, folder) for folder in worktrees))
    translated: Any = await exchange.columns.from_server(result)
    if exchange.row.names and exchange.word:
        translated = await on_names(translated, exchange.word)
    finished: Result = evolve(translated, warnings=exchange.warnings, notes=exchange.notes)
    return finished


async def _in_file(exchange: Exchange, profile: Profile) -> Result:
    source = exchange.request.source
    if (known := profile.path_for(source.path)) != source.path:
        source, exchange.path = evolve(source, path=known), str(known)
    if not source.on_disk:
        return await _in_a_made_up_text(exchange, profile)
    if exchange.row.alone and not exchange.among_others:
        exchange.client.documents.close_kept()
        await flush_pushes(exchange.client)
    with (
        exchange.client.published.of(exchange.path) as exchange.pushes,
        profile.opened(source, keep=not (exchange.late or exchange.among_others)) as exchange.version,
    ):
        return await profile.answer(exchange)


async def _in_a_made_up_text(exchange: Exchange, profile: Profile) -> Result:
    source, client = exchange.request.source, exchange.client
    client.documents.close_idle()
    try:
        with client.documents.set_aside(exchange.path), profile.opened(source):
            return await profile.answer(exchange)
    finally:
        if os.path.isfile(exchange.path):  # a server may read it again only some time after it was closed
            client.touch(exchange.path, source.language_id)


def _read_again(exchange: Exchange) -> None:
    """The file was read before the request queued, and the server must never be given an old text."""
    request = exchange.request
    text = peek(exchange.path)
    if text is None or text == request.source.text:
        return
    exchange.request = evolve(request, source=evolve(request.source, text=text))
    if isinstance(request, AtPosition):
        line = request.position.line
        if line_of(text, line) != line_of(request.source.text, line):
            name = exchange.listed([exchange.path])
            exchange.warnings.append(f"{name} changed while this call waited, and the position with it; call again")


def _unsupported(exchange: Exchange) -> LspError:
    operation = exchange.request.operation
    offered = [other for other in offered_by(exchange.client) if other != operation]
    advice = f"it offers {', '.join(offered)}" if offered else "use text search"
    message = f"{exchange.client.launch.label} does not offer {operation}; {advice}"
    return LspError(ErrorCode.UNSUPPORTED_OPERATION, message)
