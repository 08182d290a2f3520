"""One server process in one workspace: started, brought up to date, asked, and stopped."""

import asyncio
import logging
import os
import time
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from attrs import evolve

from dsh_lsp import Context, Result
from dsh_lsp.disk import Disk, at_end_of_moment
from dsh_lsp.internal.exports import export_of
from dsh_lsp.model.checking import Check
from dsh_lsp.model.requests import Definitions, Diagnostics, InFile, R, Request
from dsh_lsp.model.trying import Trial
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.lifecycle.answering import answer
from dsh_lsp_stdio.lifecycle.checking import check_many, check_one
from dsh_lsp_stdio.lifecycle.freshness import Freshness
from dsh_lsp_stdio.lifecycle.recall import Recall
from dsh_lsp_stdio.lifecycle.states import UNSETTLED, Event, State, after
from dsh_lsp_stdio.lifecycle.trial import Sitting, changes_back
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.columns import Columns
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.operations import ROWS
from dsh_lsp_stdio.protocol.settings import merged, with_flags
from dsh_lsp_stdio.servers.catalogue import record_for
from dsh_lsp_stdio.wire.connection import ConnectionLost
from dsh_lsp_stdio.wire.process import Process

log = logging.getLogger(__name__)

_STDERR_CHARACTERS = 2000


class Session:
    """Starting and catching up run in a task of the session's own, so they outlast a caller that gives up.

    All that a request must undo is undone without awaiting, so no cancellation can interrupt it.
    """

    def __init__(self, launch: Launch, root: Path, disk: Disk, lessons: dict[str, Any]) -> None:
        self.record = record_for(launch.options)
        if root != launch.server.workspace:
            is_export = export_of(root) is not None
            launch = launch.with_options(self.record.profile.without_build_folders(launch.options, is_export=is_export))
        self._launch = launch
        self._feed = disk.subscribe(root)
        self.state = State.NEW
        self.process = Process(self._receive, self._end, launch.options.max_stderr_bytes)
        self.client = Client(launch, root, self.process.write)
        if "keepOpen" not in launch.server.options:
            self.client.documents.keep_open = self.record.keep_open
        self.profile = self.record.profile(self.record, self.client, self._feed)
        self.profile.lessons = lessons
        self._connection = self.client.connection
        self._columns = Columns(self.record.dialect)
        self._freshness = Freshness(disk, self.profile)
        self._recall = Recall()
        self._owned: asyncio.Task[None] | asyncio.TimerHandle | None = None
        """What runs for the present state: the task that loads, or the timer of the grace."""

    @property
    def alive(self) -> bool:
        return self._connection.lost is None

    @property
    def stderr(self) -> str:
        """The end of the server's standard error."""
        return self.process.stderr[-_STDERR_CHARACTERS:]

    @property
    def complaint(self) -> str:
        """What may explain a start that does not finish: an error that it logged, else its standard error."""
        if self.state is State.STARTING:
            return self.client.last_error or self.stderr
        return self.client.last_error if self.state is State.LOADING else ""

    @property
    def loading(self) -> bool:
        return self.state in (*UNSETTLED, State.LAGGING) or bool(self.client.progress)

    @property
    def silent_for(self) -> float:
        """For how long a process that was too late for the last request has said nothing."""
        unfinished = self.state in UNSETTLED or self._connection.cancelled
        return time.monotonic() - self._connection.heard_at if unfinished else 0

    async def ask(self, request: Request[R], context: Context) -> R:
        """Answer, or raise `LspError`, `ConnectionLost` or `Outdated`. One call at a time.

        A tool often asks again about the same file, which a server would parse anew if it were closed between. So it
        stays open until the tool is done, or asks about another: what is open can change what a server sees.
        """
        documents = self.client.documents
        exchange = Exchange(self.client, self.profile, self._columns, ROWS[type(request)], request, context)
        self.client.progress.report = lambda text: context.report(f"{self._launch.label}: {text}")
        try:
            if _files_of(request) != [documents.latest]:
                documents.close_spare()
            await self._resume()
            warm = self.state is not State.NEW
            await self._catch_up(exchange)
            if isinstance(request, Trial):
                self._freshness.owe(changes_back(request))
                return cast(R, await Sitting(exchange, self.profile).run())
            began = time.monotonic()
            result = self._recall.get(exchange) or await self._answer(exchange)
            if await self._freshness.was_behind(exchange, result, warm=warm):
                exchange = Exchange(self.client, self.profile, self._columns, exchange.row, request, context)
                await self._catch_up(exchange)
                result = await self._answer(exchange)
            self._recall.keep(exchange, result, time.monotonic() - began)
            return cast(R, result)
        finally:
            self.client.progress.report = None
            at_end_of_moment(documents.close_spare)
            abandoned = self._connection.cancelled
            self._move(Event.LATE if exchange.late else Event.ABANDONED if abandoned else Event.ANSWERED)

    async def initialize(self) -> None:
        """Start the process and shake hands with it, and no more."""
        self._move(Event.START)
        await self._greet()

    async def stop(self, *, politely: bool) -> None:
        """Politely is shutdown, exit, SIGTERM, SIGKILL; otherwise only the last."""
        listening = self.state not in (State.NEW, State.STARTING) and not self._connection.cancelled
        self._move(Event.END)
        try:
            self.process.note_descendants()
            if isinstance(self._owned, asyncio.Task):
                self._owned.cancel()
                await asyncio.gather(self._owned, return_exceptions=True)
            if politely and self.alive:
                if listening:
                    await self._shut_down()
                self.process.close_input()
                self.process.signal(kill=False)
                await self.process.exits_within(self._launch.options.kill_grace_ms / 1000)
        finally:
            self.release()
            await self.process.kill()

    def release(self) -> None:
        """Kill the process and let go of all else, at once and as often as it is called.

        It leaves no reference cycle, which would hold the record of the whole workspace until a full collection.
        """
        self._move(Event.END)
        if self._owned:
            self._owned.cancel()
        self._owned = None
        self.client.close()
        self._feed.close()
        self._freshness.close()
        self.process.kill_all()
        self.profile.close()

    async def _answer(self, exchange: Exchange) -> Result:
        if isinstance(exchange.request, Check):
            checked = await check_many(exchange, self.profile)
            return evolve(checked, outside=await self._freshness.inputs.last_changes())
        if isinstance(exchange.request, Diagnostics):
            return await check_one(exchange, self.profile)
        return await answer(exchange, self.profile)

    def _move(self, event: Event) -> None:
        before, self.state = self.state, after(self.state, event)
        if self.state is before:
            return
        if isinstance(self._owned, asyncio.TimerHandle):
            self._owned.cancel()
            self._owned = None
        if self.state is State.CANCELLING:
            seconds = self._launch.options.kill_grace_ms / 1000
            self._owned = asyncio.get_running_loop().call_later(seconds, self._end_grace)
        self._connection.wake()

    async def _shut_down(self) -> None:
        seconds = self._launch.options.shutdown_timeout_ms / 1000
        with suppress(TimeoutError, ConnectionLost):
            async with asyncio.timeout(seconds):
                self.client.documents.close_idle()
                await self.client.barrier("shutdown")
                self._connection.notify("exit")
                self._connection.flush()
                self.process.close_input()
                await self.process.exits_within(seconds)

    async def _greet(self) -> None:
        launch, profile = self._launch, self.profile
        profile.inherited = await profile.guard.environment()
        await profile.prepare()
        try:
            command = [launch.program, *with_flags(launch.options.args, profile.arguments())]
            await self.process.start(command, self.client.root, profile.variables, marked=True)
        except OSError as error:
            cause = error.strerror
            if isinstance(error, FileNotFoundError) and os.path.exists(launch.program) and self.client.root.exists():
                cause = "the interpreter that its first line names does not exist"
            raise ConnectionLost(f"could not be started ({launch.program}: {cause})") from None
        # The server reads no file before `initialize`, so nothing falls between its view and the first scan.
        await self._feed.take()
        await profile.survey()
        options = merged(profile.initialization_options(), launch.options.initialization_options)
        await self.client.initialize(options, profile.settings(), profile.folders(), profile.capabilities())
        if settings := profile.pushed_settings():
            self._connection.notify("workspace/didChangeConfiguration", {"settings": settings})
        self._move(Event.GREETED)

    async def _start(self) -> None:
        await self._greet()
        await self.profile.load()
        await self.profile.find_inputs()

    async def _resume(self) -> None:
        """A server that is not loading must first answer what was cancelled, or its grace ends it."""
        if self._connection.cancelled and not self.loading:
            self._move(Event.ABANDONED)
            await self._connection.until(lambda: not self._connection.cancelled or self.loading)
        if self.state is State.CANCELLING:
            self._move(Event.RESUMED)

    async def _catch_up(self, exchange: Exchange) -> None:
        if self.state is State.NEW:  # a process that starts now has missed nothing
            self._begin(Event.START, self._start())
        elif await self._settle(exchange) and (changes := await self._freshness.changes()):
            self.client.documents.close_idle()
            self.profile.known.clear()
            self.profile.resolved.clear()
            self.profile.forget_problems(changes)
            self._recall.forget()
            self._columns.forget(change.path for change in changes)
            self._begin(Event.CHANGED, self.profile.update(changes))
        await self._settle(exchange)
        self._freshness.check(exchange)

    def _begin(self, event: Event, work: Coroutine[Any, Any, None]) -> None:
        self._move(event)
        self._connection.heard_at = time.monotonic()
        self._owned = asyncio.create_task(work)
        self._owned.add_done_callback(self._settled)

    async def _settle(self, exchange: Exchange) -> bool:
        """Wait for the session's task, which an earlier request may have begun. Return whether it finished."""
        if self.state in UNSETTLED:
            await exchange.wait(self._connection.until(lambda: self.state not in UNSETTLED), "loading")
            await self._connection.until(lambda: self.state is not State.STARTING)
        self._connection.check()
        if self.state is State.ENDED:
            raise ConnectionLost("was stopped")
        return not exchange.late

    def _settled(self, task: asyncio.Task[None]) -> None:
        """A process that has not caught up must never answer."""
        if task.cancelled():
            return
        self._owned = None
        if isinstance(error := task.exception(), ConnectionLost):
            self._connection.lose(error)
        elif error:
            log.debug("catching up failed", exc_info=error)
            self._connection.lose(ConnectionLost(f"could not be brought up to date ({error!r})"))
        self._move(Event.END if error else Event.CAUGHT_UP)

    def _end_grace(self) -> None:
        if self._connection.cancelled and not self.loading:
            self._end("ignored the cancellation of a request")
        else:
            self._move(Event.RESUMED)

    def _receive(self, data: bytes) -> None:
        self._connection.receive(data)
        if not self.alive:
            self.process.signal(kill=True)

    def _end(self, cause: str) -> None:
        self._connection.lose(ConnectionLost(cause))
        self.process.signal(kill=True)


def _files_of(request: Request[Any]) -> list[str]:
    if isinstance(request, Definitions):
        return [str(source.path) for source, _ in request.files]
    return [str(request.source.path)] if isinstance(request, InFile) else []
