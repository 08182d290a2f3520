"""The place of one server in one workspace: its queue, and the replacement of a process that failed."""

import asyncio
import time
from collections.abc import Callable
from typing import cast

from attrs import evolve

from dsh_lsp import Context, ErrorCode, LspError
from dsh_lsp.model.checking import Check
from dsh_lsp.model.requests import R, Request
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.lifecycle.answering import InternalError
from dsh_lsp_stdio.lifecycle.freshness import Outdated
from dsh_lsp_stdio.lifecycle.session import Session
from dsh_lsp_stdio.lifecycle.turns import Turns
from dsh_lsp_stdio.wire.connection import ConnectionLost, Refused

SEE_DOCTOR = "`dsh-lsp doctor` checks its set-up"
_FREE_FAILURES = 2
_MAX_PAUSE_SECONDS = 30
_MIN_SILENCE_SECONDS, _MAX_SILENT_WORK_SECONDS = 10, 600


class Supervisor:
    """Holds at most one process, and lets one query at a time reach it."""

    def __init__(self, launch: Launch, new_session: Callable[[], Session]) -> None:
        self._launch = launch
        self._new_session = new_session
        self._turns = Turns()
        self._closed = False
        self._failures = 0
        self._last_failure: tuple[LspError, float] | None = None
        self._hangs = 0
        self.session: Session | None = None
        self.stopping: asyncio.Task[None] | None = None

    async def answer(self, request: Request[R], context: Context) -> R:
        began, queued = time.monotonic(), True

        async def in_turn() -> R:
            nonlocal queued
            queued = False
            self._replace_if_hung(context.call.seconds)
            try:
                return await self._ask(_with_the_time_left(request, began), context)
            finally:
                if self.session and self.session.silent_for:
                    self.session.process.note_work()

        try:
            async with asyncio.timeout(context.deadline - began):
                if self._turns.is_taken:
                    context.report(f"{self._launch.label} is answering an earlier query")
                if isinstance(request, Check):
                    return await self._turns.of_check(in_turn, began + request.seconds)
                return await self._turns.of_question(in_turn)
        except TimeoutError:
            if self.session and self.session.complaint:
                what = (
                    f"has not finished loading. Call again if it is only slow; {SEE_DOCTOR}. "
                    f"It says:\n{self.session.complaint}"
                )
            elif self.session and self.session.loading:
                what = "is still loading and was kept; call again to find it further on"
            elif queued:
                what = "was busy with earlier queries; call again"
            else:
                what = "gave no answer; call again, or raise timeoutMs in lsp.json"
            raise LspError(
                ErrorCode.TIMEOUT, f"after {context.call.waited:.3g} s, {self._launch.label} {what}"
            ) from None

    def retire(self, *, politely: bool) -> None:
        """Begin to stop the process. The next query waits for that, then starts another."""
        if session := self.session:
            self.stopping = asyncio.create_task(session.stop(politely=politely))
            self.stopping.add_done_callback(lambda _: session.release())  # it may be cancelled before it starts
            self.session = None

    def close(self) -> None:
        self._closed = True
        self.retire(politely=True)

    async def _ask(self, request: Request[R], context: Context) -> R:
        retried = False
        while True:
            session = await self._live_session()
            try:
                answer = await session.ask(request, context)
            except Outdated:
                self.retire(politely=False)
            except InternalError as error:
                if retried:
                    raise LspError(error.code, error.message) from None
                self.retire(politely=False)
                retried = True
            except Refused as refusal:
                self.retire(politely=False)
                raise LspError(ErrorCode.UNAVAILABLE, f"{self._launch.label} {refusal.cause}") from None
            except ConnectionLost as lost:
                self.retire(politely=False)
                if not self._closed and (retried or lost.malformed):
                    raise self._failure(lost, session.stderr) from None
                retried = True
            else:
                self._failures, self._last_failure = 0, None
                if not session.loading:
                    self._hangs = 0
                return answer

    async def _live_session(self) -> Session:
        if self.session and not self.session.alive:
            self.retire(politely=False)
        if self.stopping and not self.stopping.done():
            await asyncio.wait([self.stopping])
        if self._closed:
            raise LspError(ErrorCode.DISPOSED, f"{self._launch.label} was shut down; mount it again")
        if self.session is None:
            self._refuse_while_pausing()
            self.session = self._new_session()
        return self.session

    def _replace_if_hung(self, timeout: float) -> None:
        """A hung process is silent and at rest, or silent for very long. Each replacement is given twice as long.

        `timeout` is that of a whole call, and never a step's share of it.
        """
        if self.session is None:
            return
        silence = self.session.silent_for / 2**self._hangs
        if silence <= max(2 * timeout, _MIN_SILENCE_SECONDS):
            return
        if silence > _MAX_SILENT_WORK_SECONDS or not self.session.process.has_worked():
            self._hangs += 1
            self.retire(politely=False)

    def _failure(self, lost: ConnectionLost, stderr: str) -> LspError:
        message = f"{self._launch.label} {lost.cause}; {SEE_DOCTOR}"
        if stderr:
            message += f". The end of its standard error:\n{stderr}"
        error = LspError(ErrorCode.MALFORMED_RESPONSE if lost.malformed else ErrorCode.SERVER_FAILED, message)
        self._failures += 1
        if self._failures > _FREE_FAILURES:
            pause = min(2 ** (self._failures - _FREE_FAILURES - 1), _MAX_PAUSE_SECONDS)
            self._last_failure = error, time.monotonic() + pause
        return error

    def _refuse_while_pausing(self) -> None:
        if self._last_failure:
            error, until = self._last_failure
            if (left := until - time.monotonic()) > 0:
                pause = f"after {self._failures} failures in a row, the next start is in {left:.1f} s"
                raise LspError(error.code, f"{pause}. Last time, {error.message}")


def _with_the_time_left(request: Request[R], began: float) -> Request[R]:
    if not isinstance(request, Check):
        return request
    return cast(Request[R], evolve(request, seconds=max(began + request.seconds - time.monotonic(), 0)))
