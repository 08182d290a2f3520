"""One server process in one workspace: started, brought up to date, asked, and stopped."""

import asyncio
import logging
import os
import time
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from dsh_lsp import ErrorCode, Hover, Locations, LspError, Operation, Query
from dsh_lsp.disk.watcher import Feed
from dsh_lsp.kit.uris import path_of
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.columns import Columns
from dsh_lsp_stdio.protocol.decode import ShapeError
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.settings import merged, with_flags
from dsh_lsp_stdio.servers import profile_for
from dsh_lsp_stdio.wire.connection import METHOD_NOT_FOUND, ConnectionLost, ResponseError
from dsh_lsp_stdio.wire.process import Process

log = logging.getLogger(__name__)

_STDERR_CHARACTERS = 2000


class Outdated(Exception):
    """So much has changed on disk that a new process is the surer way."""


class Session:
    """Starting and catching up run in a task of the session's own, so they outlast a caller that gives up.

    All that a query must undo is undone without awaiting, so no cancellation can interrupt it.
    """

    def __init__(self, launch: Launch, root: Path, feed: Feed) -> None:
        self._launch = launch
        self._feed = feed
        self.process = Process(self._receive, self._end, launch.options.max_stderr_bytes)
        self.client = Client(launch, root, self.process.write)
        self.profile = profile_for(launch)(self.client, feed)
        self._connection = self.client.connection
        self._columns = Columns(self.profile.dialect)
        self._settling: asyncio.Task[None] | None = None
        self._grace: asyncio.TimerHandle | None = None
        self._late = False
        self._initialized: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    @property
    def alive(self) -> bool:
        return self._connection.lost is None

    @property
    def stderr(self) -> str:
        """The end of the server's standard error."""
        return self.process.stderr[-_STDERR_CHARACTERS:]

    @property
    def loading(self) -> bool:
        return self._late or bool(self.client.progress) or bool(self._settling and not self._settling.done())

    @property
    def silent_for(self) -> float:
        """For how long a process that was too late for the last query has said nothing."""
        unfinished = self._settling and not self._settling.done()
        return time.monotonic() - self._connection.heard_at if unfinished or self._connection.cancelled else 0

    async def ask(self, query: Query) -> Locations | Hover:
        """Answer, or raise `LspError`, `ConnectionLost` or `Outdated`. One call at a time."""
        position = self._columns.to_server(query.source, query.position)
        exchange = Exchange(self.client, query, position, self.profile.means_nothing)
        self.client.on_progress = lambda text: query.report(f"{self._launch.label}: {text}")
        try:
            if self._connection.cancelled and not self.loading:
                self._begin_grace()
                await self._connection.until(lambda: not self._connection.cancelled or self.loading)
            self._drop_grace()
            await self._catch_up(exchange)
            answer = await self._answer(exchange)
        finally:
            self.client.on_progress = None
            self._late = exchange.late
            self._begin_grace()
        if isinstance(answer, Locations):
            answer = Locations(await self._columns.from_server(self._without_worktrees(answer).locations))
        return evolve(answer, warnings=exchange.warnings, notes=exchange.notes)

    async def stop(self, *, politely: bool) -> None:
        """Politely is shutdown, exit, SIGTERM, SIGKILL; otherwise only the last.

        It leaves no reference cycle, which would hold the record of the whole workspace until a full collection.
        """
        self._drop_grace()
        listening = self._initialized.done() and not self._connection.cancelled
        try:
            if self._settling:
                self._settling.cancel()
                await asyncio.gather(self._settling, return_exceptions=True)
            if politely and self.alive:
                if listening:
                    await self._shut_down()
                self.process.close_input()
                self.process.signal(kill=False)
                await self.process.exits_within(self._launch.options.kill_grace_ms / 1000)
        finally:
            self._settling = None
            self.client.close()
            self._feed.close()
            self.profile.close()
            await self.process.kill()

    async def _shut_down(self) -> None:
        seconds = self._launch.options.shutdown_timeout_ms / 1000
        with suppress(TimeoutError, ConnectionLost):
            async with asyncio.timeout(seconds):
                self.client.documents.close_kept()
                await self.client.round_trip("shutdown")
                self._connection.notify("exit")
                self._connection.flush()
                self.process.close_input()
                await self.process.exits_within(seconds)

    async def initialize(self) -> None:
        """Start the process and shake hands with it. `ask` does this when it has to."""
        launch, profile = self._launch, self.profile
        command = [launch.program, *with_flags(launch.options.args, profile.arguments)]
        try:
            await self.process.start(command, self.client.root, profile.variables)
        except OSError as error:
            cause = error.strerror
            if isinstance(error, FileNotFoundError) and os.path.exists(launch.program) and self.client.root.exists():
                cause = "the interpreter that its first line names does not exist"
            raise ConnectionLost(f"could not be started ({launch.program}: {cause})") from None
        # The server reads no file before `initialize`, so nothing falls between its view and the first scan.
        await self._feed.take()
        await profile.survey()
        options = merged(profile.initialization_options(), launch.options.initialization_options)
        await self.client.initialize(options, profile.settings(), profile.folders())
        self._initialized.set_result(None)

    async def _start(self) -> None:
        await self.initialize()
        await self.profile.load()

    async def _catch_up(self, exchange: Exchange) -> None:
        if not self._settling and not self._initialized.done():
            await self._settle(exchange, self._start())  # a process that starts now has missed nothing
            return
        if not await self._settle(exchange):
            return
        changes = await self._feed.take()
        if self.client.registrations.libraries_changed() or self.profile.is_outdated(changes):
            raise Outdated
        if changes:
            self.client.documents.close_kept()
            self._columns.forget(change.path for change in changes)
            await self._settle(exchange, self.profile.update(changes))

    async def _settle(self, exchange: Exchange, work: Coroutine[Any, Any, None] | None = None) -> bool:
        """Begin `work`, or go on waiting for what an earlier query began. Return whether it finished."""
        if work:
            self._connection.heard_at = time.monotonic()
            self._settling = asyncio.create_task(work)
            self._settling.add_done_callback(self._settled)
        if self._settling is None:
            return True
        if not await exchange.wait(asyncio.wait([self._settling]), "loading") and self._settling:
            await asyncio.wait([self._settling, self._initialized], return_when=asyncio.FIRST_COMPLETED)
        self._connection.check()
        if self._settling.cancelled():
            raise ConnectionLost("was stopped")
        if exchange.late:
            return False
        self._settling = None
        return True

    def _settled(self, task: asyncio.Task[None]) -> None:
        """A process that has not caught up must never answer."""
        error = None if task.cancelled() else task.exception()
        if isinstance(error, ConnectionLost):
            self._connection.lose(error)
        elif error:
            log.debug("catching up failed", exc_info=error)
            self._connection.lose(ConnectionLost(f"could not be brought up to date ({error!r})"))

    async def _answer(self, exchange: Exchange) -> Locations | Hover:
        operation, source, label = exchange.query.operation, exchange.query.source, self._launch.label
        if not self.client.supports(operation):
            raise self._unsupported(operation)
        try:
            text = self.profile.text_for(source.text)
            with self.client.documents.opened(exchange.path, text, source.language_id, keep=not exchange.late):
                return await self.profile.answer(exchange)
        except ResponseError as error:
            if error.code == METHOD_NOT_FOUND:
                raise self._unsupported(operation) from None
            raise LspError(ErrorCode.SERVER_FAILED, f"{label} answered {operation} with an error: {error}") from None
        except ShapeError as error:
            message = f"{label} answered {operation} in a shape that LSP does not allow: {error}"
            raise LspError(ErrorCode.MALFORMED_RESPONSE, message) from None

    def _unsupported(self, operation: Operation) -> LspError:
        offered = [other for other in Operation if other is not operation and self.client.supports(other)]
        advice = f"it offers {', '.join(offered)}" if offered else "use text search"
        message = f"{self._launch.label} does not offer {operation}; {advice}{self.profile.instead(operation)}"
        return LspError(ErrorCode.UNSUPPORTED_OPERATION, message)

    def _without_worktrees(self, answer: Locations) -> Locations:
        """A nested worktree is a workspace of its own, though a server may have wandered into it."""
        worktrees = self._feed.worktrees
        if not worktrees:
            return answer
        paths = {uri: path_of(uri) or "" for uri in {location.uri for location in answer.locations}}
        foreign = {uri for uri, path in paths.items() if any(is_inside(path, folder) for folder in worktrees)}
        return Locations([location for location in answer.locations if location.uri not in foreign])

    def _begin_grace(self) -> None:
        if self._connection.cancelled and not self._grace:
            seconds = self._launch.options.kill_grace_ms / 1000
            self._grace = asyncio.get_running_loop().call_later(seconds, self._end_grace)

    def _drop_grace(self) -> None:
        if self._grace:
            self._grace.cancel()
        self._grace = None

    def _end_grace(self) -> None:
        self._grace = None
        if self._connection.cancelled and not self.loading:
            self._end("ignored the cancellation of a request")

    def _receive(self, data: bytes) -> None:
        self._connection.receive(data)
        if not self.alive:
            self.process.signal(kill=True)

    def _end(self, cause: str) -> None:
        self._connection.lose(ConnectionLost(cause))
        self.process.signal(kill=True)
