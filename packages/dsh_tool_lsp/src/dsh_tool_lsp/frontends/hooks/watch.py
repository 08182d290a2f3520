"""One session: a snapshot at its start, and a check that keeps up with its edits in the background."""

import asyncio
import logging
import time
from collections import deque
from contextlib import suppress
from functools import partial
from statistics import median

from dsh_lsp import ErrorCode, Lsp, LspError
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.internal.cache import Area, Life
from dsh_lsp.kit.text import counted
from dsh_lsp.model.sessions import Moment, Told
from dsh_tool_lsp.frontends.hooks.telling import Telling
from dsh_tool_lsp.jobs.checking.findings import Findings, findings_since, is_timeout
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.states.earlier import is_read_by_no_checker, take_snapshot
from dsh_tool_lsp.states.snapshot import Snapshot
from dsh_tool_lsp.states.texts import KEPT_SECONDS

log = logging.getLogger(__name__)

# A long check is made in rounds, so that what it has found is told before its end, and it takes in later edits.
_ROUND_SECONDS, _LONGEST_ROUND_SECONDS, _MAX_ROUNDS = 8, 256, 200
_START_SECONDS = 2
_RENEWAL_SECONDS = 600
_MAX_WATCHES, _TIMED_CHECKS = 16, 3
_MISSED = "those made so far came before dsh-lsp began to follow this session; the lsp tool's diagnostics checks them"
_UNFINISHED = "dsh-lsp has not finished checking this turn's edits, so errors may still be reported."


class Watches:
    """The sessions of one workspace. One that is dropped goes on from its saved snapshot."""

    def __init__(self, lsp: Lsp, service: Service) -> None:
        self._lsp, self._service = lsp, service
        self._watches: dict[str, _Watch] = {}

    async def follow(self, session: str, moment: Moment, seconds: float) -> Told:
        watch = self._watches.pop(session, None)
        if watch and moment is Moment.START:
            watch.close()
        if not watch or moment is Moment.START:
            watch = _Watch(self._lsp, self._service, session, moment)
        self._watches[session] = watch
        if len(self._watches) > _MAX_WATCHES:
            self._watches.pop(next(iter(self._watches))).close()
        if moment in (Moment.START, Moment.CONTINUATION):
            await watch.start(min(seconds, _START_SECONDS))
            return Told()
        if moment is Moment.EDIT:
            return await watch.after_edit(seconds)
        return await watch.at_end_of_turn(seconds, may_prolong=moment is Moment.END_OF_TURN)


class _Watch:
    """The files have a *version*, which grows with each change that a checker may see."""

    def __init__(self, lsp: Lsp, service: Service, session: str, first: Moment) -> None:
        self._lsp, self._service = lsp, service
        self._area = Area("session", f"{lsp.workspace} {session}", Life(KEPT_SECONDS))
        self._renewed_at = 0.0
        self._feed = lsp.disk.subscribe(lsp.workspace)
        told, self._saved_at = self._area.path / "told.json", self._area.path / "snapshot.json.gz"
        self._snapshot = None if first is Moment.START else Snapshot.saved_at(self._saved_at)
        if self._snapshot is None:
            told.unlink(missing_ok=True)
            self._saved_at.unlink(missing_ok=True)
        self._telling = Telling(told)
        self._has_missed_edits = self._snapshot is None and first is Moment.EDIT
        self._has_snapshot, self._is_agent_at_work = asyncio.Event(), False
        self._version = 1 if self._snapshot or self._has_missed_edits else 0
        self._version_at_last_event = 0
        self._noticing = asyncio.Lock()
        self._unweighed: list[DiskChange] = []
        self._findings: tuple[int, Findings] | None = None
        """The latest, with the version that they are of."""
        self._delivered: Findings | None = None
        self._has_just_reminded = False
        self._durations: deque[float] = deque(maxlen=_TIMED_CHECKS)
        """Of the latest checks that began with an edit."""
        self._checking = asyncio.create_task(self._keep_up())

    def close(self) -> None:
        self._checking.cancel()
        self._feed.close()
        self._area.close()

    async def start(self, seconds: float) -> None:
        """Only the snapshot is waited for, since the agent must not edit before it is taken."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_snapshot.wait(), seconds)
        self._is_agent_at_work = True

    async def after_edit(self, seconds: float) -> Told:
        findings = await self._current(seconds, waits=False)
        if findings is None or findings is self._delivered:
            return Told()
        self._delivered = findings
        missed = [_MISSED] if self._has_missed_edits else []
        return Told(self._telling.after_edit(findings._replace(failures=[*findings.failures, *missed])))

    async def at_end_of_turn(self, seconds: float, *, may_prolong: bool) -> Told:
        """Not every program says that a hook has prolonged the turn. So only news can prolong it twice in a row."""
        findings = await self._current(seconds, waits=True)
        untold = self._telling.untold(findings) if findings else {}
        may_remind = may_prolong and (untold or not self._has_just_reminded)
        reminder = self._telling.at_end_of_turn(findings) if findings and may_remind else ""
        self._has_just_reminded = bool(reminder)
        if untold and not may_prolong:
            return Told(to_user=f"dsh-lsp: the last edits have brought {counted(len(untold), 'new error')}.")
        if self._version and not (findings and findings.is_finished):
            return Told(reminder, _UNFINISHED)
        if findings and findings.failures and findings is not self._delivered:
            self._delivered = findings
            return Told(reminder, f"dsh-lsp could not check all of this turn's edits: {findings.failures[0]}")
        return Told(reminder)

    async def _current(self, seconds: float, *, waits: bool) -> Findings | None:
        """Those of the files as they are.

        Unless it `waits`, a running check is waited for only after a change, and only if it is mostly quick.
        A longer one is better left to run while the model thinks.
        """
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._notice_changes()
                has_changed, self._version_at_last_event = self._version > self._version_at_last_event, self._version
                if self._checking.done() and not self._is_settled():
                    self._checking = asyncio.create_task(self._timed_check())
                is_quick = median(self._durations or [0]) < seconds / 2
                if (has_changed and is_quick) or (waits and self._version):
                    await asyncio.wait([self._checking])
        return self._findings[1] if self._findings and self._findings[0] == self._version > 0 else None

    def _is_settled(self) -> bool:
        return self._findings is not None and self._findings[0] == self._version and self._findings[1].is_finished

    async def _notice_changes(self) -> None:
        """An event and the check both look. Neither may pass a change that the other holds, or lose it if cancelled."""
        async with self._noticing:
            self._unweighed += await self._feed.take()
            listed = await self._feed.project_files() if self._unweighed else frozenset[str]()
            if any(self._matters(each, listed) for each in self._unweighed):
                self._version += 1
            self._unweighed.clear()

    def _matters(self, change: DiskChange, listed: frozenset[str]) -> bool:
        if change.package or self._lsp.server_for(change.path):
            return True
        is_known = change.path in listed or change.kind is Kind.DELETED or change.path in self._feed.linked_folders
        return is_known and not is_read_by_no_checker(change.path)

    async def _timed_check(self) -> None:
        began, version = time.monotonic(), self._version
        await self._keep_up()
        if version == self._version:  # else it was of several edits
            self._durations.append(time.monotonic() - began)

    async def _keep_up(self) -> None:
        seconds, checked = _ROUND_SECONDS, 0
        try:
            await self._renew()
            snapshot = self._snapshot or await self._take_snapshot()
            for _ in range(_MAX_ROUNDS):
                await self._notice_changes()
                version, findings = self._version, await self._round(snapshot, seconds)
                await self._notice_changes()
                self._findings = version, findings
                if self._is_settled():
                    return
                if version == self._version and findings.checked <= checked:
                    seconds *= 2
                if seconds > _LONGEST_ROUND_SECONDS:
                    break
                checked = findings.checked
            raise LspError(ErrorCode.TIMEOUT, "the check does not come to an end")
        except Exception as error:
            if not (isinstance(error, LspError) and error.code is ErrorCode.DISPOSED):
                log.exception("a session's edits could not be checked")
                self._findings = self._version, Findings({}, [" ".join(str(error).split())])
        finally:
            self._has_snapshot.set()

    async def _renew(self) -> None:
        """What a session has in the cache stays for as long as it goes on."""
        self._area.renew()
        if self._snapshot and time.time() - self._renewed_at > _RENEWAL_SECONDS:
            await asyncio.to_thread(self._snapshot.renew)
            self._renewed_at = time.time()

    async def _take_snapshot(self) -> Snapshot:
        await self._feed.take()
        self._has_missed_edits |= self._version > 0
        self._snapshot = await self._service.perform(
            lambda job: take_snapshot(job.files, job.index, job.budget, self._saved_at), _LONGEST_ROUND_SECONDS
        )
        await self._notice_changes()
        self._has_missed_edits |= self._is_agent_at_work and self._version > 0
        self._has_snapshot.set()
        return self._snapshot

    async def _round(self, snapshot: Snapshot, seconds: float) -> Findings:
        try:
            findings = await self._service.perform(partial(findings_since, snapshot), seconds)
        except LspError as error:
            if not is_timeout(error):
                raise
            return Findings({}, is_finished=False)
        for failure in findings.failures:
            log.error("a session's edits are not fully checked: %s", failure)
        return findings
