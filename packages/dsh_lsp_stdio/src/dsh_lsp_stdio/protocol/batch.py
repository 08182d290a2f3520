"""The definitions at many positions, in one turn of a process and at most one open for each file."""

import asyncio
import itertools
import os
import time
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from typing import Any

from dsh_lsp import Location, Position, Resolutions, Source
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import split_lines
from dsh_lsp_stdio.protocol.decode import ShapeError, decode, locations
from dsh_lsp_stdio.protocol.exchange import Exchange, Opening, position_params
from dsh_lsp_stdio.wire.connection import ResponseError

# Enough in flight to keep a server busy, and few enough that it is soon free again after a cancellation.
# Some servers check a package once for all the requests that overlap.
_OPEN_AT_ONCE, _UNOPENED_AT_ONCE, _POSITIONS_AT_ONCE = min(os.cpu_count() or 1, 8), 16, 8
_MAX_REMEMBERED = 100_000


async def resolve_all(exchange: Exchange) -> Resolutions:
    files: Sequence[tuple[Source, Sequence[Position]]] = exchange.request.files
    starts = list(itertools.accumulate((len(positions) for _, positions in files), initial=0))
    found: list[Sequence[Location] | None] = [None] * starts[-1]
    failures: dict[int, str] = {}
    opening, known = exchange.habits.opening, exchange.habits.known
    resolved = {} if exchange.on_trial else exchange.habits.resolved
    one_open = asyncio.Lock()
    waiting = zip(files, starts, strict=False)

    async def resolve(source: Source, line: str, position: Position, index: int) -> None:
        try:
            params = position_params(str(source.path), position)
            places = decode(locations, await exchange.send(exchange.row.method, params, cancellable=False)).locations
            found[index] = () if places and await exchange.habits.is_guess(exchange, source, line, position) else places
            failures.pop(index, None)
        except (ResponseError, ShapeError) as error:
            found[index], failures[index] = (), " ".join(str(error).split())[:200]

    async def resolve_file(source: Source, positions: Sequence[Position], start: int) -> None:
        to_server, lines = exchange.columns.to_server(source.text), split_lines(source.text)
        wanted = [(index, at) for index, at in enumerate(positions, start) if (source.path, at) not in resolved]
        for first in range(0, len(wanted), _POSITIONS_AT_ONCE):
            some = wanted[first : first + _POSITIONS_AT_ONCE]
            await _together([resolve(source, _line(lines, at), to_server(at), index) for index, at in some])

    async def resolve_opened(source: Source, positions: Sequence[Position], start: int) -> None:
        with exchange.habits.opened(source):
            await resolve_file(source, positions, start)

    async def ask_about(source: Source, positions: Sequence[Position], start: int) -> None:
        """What is found in a file that is open already does not show that the server would know it closed."""
        path = str(source.path)
        if opening is Opening.ALWAYS or exchange.client.documents.is_open(path):
            await resolve_opened(source, positions, start)
        elif opening is Opening.FOR_MANY and len(positions) > _POSITIONS_AT_ONCE:
            async with one_open:  # such a server checks an unopened file's package again for each round of requests
                await resolve_opened(source, positions, start)
        else:
            await resolve_file(source, positions, start)
            if any(found[start : start + len(positions)]):
                known.add(path)
            elif opening is Opening.IF_NOTHING_FOUND and path not in known:
                await resolve_opened(source, positions, start)

    async def work() -> None:
        for (source, positions), start in waiting:
            if not exchange.on_trial and peek(source.path) != source.text:
                continue  # edited since it was read, so the positions mean nothing
            found[start : start + len(positions)] = (resolved.get((source.path, at)) for at in positions)
            if None not in found[start : start + len(positions)]:
                continue
            is_swamped = exchange.client.progress.outlasts(exchange.context.call.end)
            if is_swamped and not exchange.client.documents.is_open(str(source.path)):
                continue  # it would queue behind the server's own work, and use up the call's time
            await ask_about(source, positions, start)
            for index, at in enumerate(positions, start):
                if index not in failures and not exchange.late and len(resolved) < _MAX_REMEMBERED:
                    resolved[source.path, at] = found[index] or ()

    at_once = _OPEN_AT_ONCE if opening is Opening.ALWAYS else _UNOPENED_AT_ONCE
    with suppress(TimeoutError):
        async with asyncio.timeout(min(exchange.request.seconds, exchange.patience - time.monotonic())):
            await _together([work() for _ in range(min(len(files), at_once))])
    return Resolutions(found, failures=failures)


def _line(lines: Sequence[str], position: Position) -> str:
    return lines[position.line] if position.line < len(lines) else ""


async def _together(works: Sequence[Coroutine[Any, Any, None]]) -> None:
    """None outlasts this. Most batches are of one position, for which a task would cost as much as the answer."""
    if len(works) == 1:
        await works[0]
        return
    tasks = [asyncio.create_task(work) for work in works]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
