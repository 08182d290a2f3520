"""The check that keeps up with a session's steps in the background, and enters its errors in the ledger."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError
from dsh_tool_lsp.frontends.hooks.blame import Blame, Undecided
from dsh_tool_lsp.frontends.hooks.entries import LedgerEntry
from dsh_tool_lsp.frontends.hooks.ledger import Ledger
from dsh_tool_lsp.frontends.hooks.telling import Error
from dsh_tool_lsp.frontends.hooks.timeline import Timeline
from dsh_tool_lsp.jobs.checking.findings import Findings, Marks, findings_since, is_timeout
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.states.snapshot import Snapshot

log = logging.getLogger(__name__)

# A long check is made in rounds, so that what it has found is told before its end, and it takes in later edits.
_ROUND_SECONDS, _LONGEST_ROUND_SECONDS, _MAX_ROUNDS = 8, 256, 200
_TIMED_CHECKS = 3


class CheckResult(NamedTuple):
    """For one version of the files."""

    version: int
    errors: Sequence[Error] = ()
    """Those that may be an agent's."""
    failures: Sequence[str] = ()
    is_finished: bool = True
    would_be_a_better_base: bool = False
    """Whether all was seen of these files, and not of the base."""


class Checks:
    def __init__(self, service: Service, timeline: Timeline, ledger: Ledger) -> None:
        self._running: asyncio.Task[None] | None = None
        self._service, self._timeline, self._ledger = service, timeline, ledger
        self._result: CheckResult | None = None
        self._durations: deque[float] = deque(maxlen=_TIMED_CHECKS)
        """Of the latest checks that began with an agent's edit."""
        self._unchecked_base: Snapshot | None = None

    @property
    def result(self) -> CheckResult | None:
        """None unless it is of the files as they were last noticed."""
        return self._result if self._result and self._result.version == self._version else None

    @property
    def usual_seconds(self) -> float:
        return median(self._durations or [0])

    def go_on(self) -> asyncio.Task[None] | None:
        """The check that is at work for the files as they are. None if that has ended, or cannot begin yet."""
        if not self._is_due():
            return None
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._timed())
        return self._running

    def close(self) -> None:
        if self._running:
            self._running.cancel()

    def fail(self, error: Exception) -> None:
        """It stands as the result until the files change. Call it while the error is handled."""
        if not (isinstance(error, LspError) and error.code is ErrorCode.DISPOSED):
            log.exception("a session's edits could not be checked")
        self._result = CheckResult(self._version, failures=[" ".join(str(error).split())])

    @property
    def _version(self) -> int:
        return self._timeline.noticing.version

    def _is_due(self) -> bool:
        return self._timeline.is_current and not (self.result and self.result.is_finished)

    async def _timed(self) -> None:
        began, version = time.monotonic(), self._version
        is_of_an_edit = bool(self._timeline.agents)
        try:
            await self._keep_up()
        except Exception as error:
            self.fail(error)
        if is_of_an_edit and version == self._version:  # else it was of several edits
            self._durations.append(time.monotonic() - began)

    async def _keep_up(self) -> None:
        """It ends at a change that no event has looked at yet."""
        seconds, checked = _ROUND_SECONDS, 0
        await self._timeline.renew_texts()
        for _ in range(_MAX_ROUNDS):
            if not self._is_due():
                return
            version, reached = self._version, await self._round(seconds)
            if version == self._version and reached <= checked:
                seconds *= 2
            if seconds > _LONGEST_ROUND_SECONDS and self._is_due():
                break
            checked = reached
        raise LspError(ErrorCode.TIMEOUT, "the check does not come to an end")

    async def _round(self, seconds: float) -> int:
        """How many files it has reached."""
        timeline, ledger, version = self._timeline, self._ledger, self._version
        base, steps = timeline.base, list(timeline.steps)
        assert base is not None
        ledger.take_base(base.began)
        findings = await self._findings(seconds, ledger.may_be_an_agent_s(steps), base)
        for failure in findings.failures:
            log.error("a session's edits are not fully checked: %s", failure)

        async def dater(state: Snapshot | str) -> Findings:
            beside = await self._findings(seconds, lambda _: False, state)
            await self._hold_to(version)
            return beside

        try:
            await self._hold_to(version)
            judged = await ledger.judged(findings, Blame(steps, base, findings, dater))
            await self._hold_to(version)
        except Undecided:
            return findings.checked
        ledger.enter(judged.values(), findings, steps)
        places = ((entry, findings.errors[fault]) for fault, entry in judged.items() if entry.author.agents)
        errors = [Error(entry, place) for entry, place in places if place]
        if findings.is_the_past_unchecked:
            self._unchecked_base = base
        failures = [*findings.failures, *_obstacles(judged.values(), findings)]
        is_better = findings.is_finished and not findings.blind and self._unchecked_base is base
        self._result = CheckResult(version, errors, failures, findings.is_finished, is_better)
        if findings.is_finished:
            await timeline.forget_steps()
        return findings.checked

    async def _hold_to(self, version: int) -> None:
        await self._timeline.noticing.notice()
        if version != self._version:
            raise Undecided

    async def _findings(self, seconds: float, is_wanted: Callable[[Marks], bool], earlier: Snapshot | str) -> Findings:
        try:
            return await self._service.perform(partial(findings_since, earlier, is_wanted), seconds)
        except LspError as error:
            if not is_timeout(error):
                raise
            return Findings({}, is_finished=False)


def _obstacles(entries: Iterable[LedgerEntry], findings: Findings) -> list[str]:
    """For each checker that someone else's error has stopped. An agent is told of no such error, so it cannot guess."""
    foreign = (each.marks for each in entries if each.marks.server in findings.blind and not each.author.agents)
    files = {each.server: each.file for each in sorted(foreign, reverse=True)}
    return [f'"{name}" stops at an error in {file}, which is not from this session' for name, file in files.items()]
