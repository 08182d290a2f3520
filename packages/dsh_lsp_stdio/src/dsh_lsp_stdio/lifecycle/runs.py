"""The runs of a project's checker: one at a time in a workspace, shared by its callers, and outlasting them."""

import asyncio
import os
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from dsh_lsp import Context, ErrorCode, LspError, Problems
from dsh_lsp.disk import PACKAGE_FOLDERS, Disk, DiskChange
from dsh_lsp.internal.cache import cache_folder
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Check, Checked, Outlook, Rule
from dsh_lsp.model.requests import Diagnostics, R, Request
from dsh_lsp_stdio.entry.guard import NEEDS_TRUST, Guard
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.servers.catalogue import checker_for
from dsh_lsp_stdio.servers.checker import Checker, NoVerdict, Verdict

_MAX_WORKSPACES = 8
_UNCLAIMED_SECONDS = 60
_SHARE_OF_THE_WAIT = 0.9
_LAUNCH_SECONDS = 1


class Runs:
    def __init__(self, launch: Launch, disk: Disk) -> None:
        self._launch, self._disk = launch, disk
        self._label = f'checker "{launch.server.name}"'
        self._runners: dict[Path, _Runner] = {}
        """The least recently used first."""

    async def answer(self, request: Request[R], context: Context) -> R:
        if isinstance(request, Check):
            return cast(R, await self._check(request, context))
        if isinstance(request, Outlook):
            return cast(R, await self._outlook(request))
        assert isinstance(request, Diagnostics)
        path, seconds = str(request.source.path), context.call.seconds - context.call.waited
        checked = await self._check(Check("", request.workspace, [path], seconds), context)
        return cast(R, checked.files.get(path) or Problems(None, [f"{self._label} has not checked this file"]))

    async def aclose(self) -> None:
        runners, self._runners = self._runners, {}
        await asyncio.gather(*(each.aclose() for each in runners.values()))

    async def _outlook(self, request: Outlook) -> Checked:
        runner = await self._runner_in(request.workspace)
        if request.launches:
            await runner.launch()
        last = runner.last_checked
        rules_off = await asyncio.to_thread(_rules_off, runner.checker, last.files.keys() & request.pointed)
        return Checked(dict.fromkeys(last.files, Problems()), last.outside_build, rules_off=rules_off)

    async def _check(self, request: Check, context: Context) -> Checked:
        runner = await self._runner_in(request.workspace)
        context.report(f"{self._label} is running")
        try:
            async with asyncio.timeout(
                min(request.seconds, (context.deadline - time.monotonic()) * _SHARE_OF_THE_WAIT)
            ):
                verdict = await runner.verdict()
            checked = await asyncio.to_thread(_checked, runner.checker, verdict, request)
            if request.changed is not None:
                runner.last_checked = checked
            return checked
        except TimeoutError:
            return Checked(is_cut_short=True)
        except NoVerdict as cause:
            raise LspError(ErrorCode.SERVER_FAILED, f"{self._label} gave no verdict: {cause}") from None
        finally:
            await self._drop_spare_runners()

    async def _runner_in(self, root: Path) -> "_Runner":
        guard = Guard(self._launch, root)
        if not guard.trusted:
            cause = f"{self._label} was not run, as it may run the project's code; {NEEDS_TRUST}"
            raise LspError(ErrorCode.UNAVAILABLE, cause)
        inherited = await guard.environment()
        runner = self._runners.pop(root, None)
        if runner is None:
            kind = checker_for(self._launch.options)
            runner = _Runner(kind(self._launch, root, self._disk.subscribe(root), guard, inherited))
        self._runners[root] = runner
        return runner

    async def _drop_spare_runners(self) -> None:
        oldest = list(self._runners)[:-_MAX_WORKSPACES]
        for root, runner in list(self._runners.items()):
            is_spare = root in oldest or (runner.checker.export and runner.is_spent)
            if is_spare and not runner.callers and self._runners.pop(root, None):
                await runner.aclose()


class _Runner:
    """A verdict serves those who ask before it is first given, unless a file has changed since its run began.

    After that, or after a minute, the checker is run again, since only it knows all that it reads.
    """

    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.callers = 0
        self.last_checked = Checked()
        """For a change, so of all its files."""
        self._run: asyncio.Task[Verdict] | None = None
        self._changes: list[DiskChange] = []
        """Since the latest run began."""
        self._good_until = 0.0

    @property
    def is_spent(self) -> bool:
        """Whether it has nothing that a later caller could use."""
        return self._run is None or (self._run.done() and time.monotonic() > self._good_until)

    async def launch(self) -> None:
        """Return once its process runs. What the caller goes on to parse would hold up the steps before that."""
        run, launched = await self._begin(), asyncio.create_task(self.checker.is_launched.wait())
        try:
            await asyncio.wait([run, launched], timeout=_LAUNCH_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        finally:
            launched.cancel()

    async def _begin(self) -> asyncio.Task[Verdict]:
        """The latest run. An outdated one is left to finish, as it fills the checker's cache."""
        changes = await self.checker.feed.take()
        self._changes += changes
        if self._run and self._run.done() and (self._changes or self.is_spent):
            self._forget(self._run)
        if self._run is None:
            self.checker.is_launched.clear()
            self._run, self._changes = asyncio.create_task(self._checked(self._changes)), []
        return self._run

    async def verdict(self) -> Verdict:
        """Of the files as they are now."""
        self.callers += 1
        try:
            run = await self._begin()
            if self._changes:
                await asyncio.wait([run])
                run = await self._begin()
            await asyncio.wait([run])
            if not self.checker.export:  # that stays as it is, for the hooks and for a call alike
                self._forget(run)
            return run.result()
        finally:
            self.callers -= 1

    async def aclose(self) -> None:
        try:
            if self._run:
                self._run.cancel()
                await asyncio.gather(self._run, return_exceptions=True)
        finally:
            self.checker.feed.close()
            self.checker.close()

    async def _checked(self, changes: list[DiskChange]) -> Verdict:
        try:
            self.checker.renew_cache()
            return await self.checker.check(changes)
        except OSError as error:
            raise NoVerdict(f"{error.filename}: {error.strerror}") from None
        finally:
            self._good_until = time.monotonic() + _UNCLAIMED_SECONDS

    def _forget(self, run: asyncio.Task[Verdict]) -> None:
        if not run.cancelled():
            run.exception()  # that of an outdated run is nobody's
        if self._run is run:
            self._run = None


def _checked(checker: Checker, verdict: Verdict, request: Check) -> Checked:
    """It blocks."""
    if checker.export:
        verdict = _in_copy(verdict, checker.export)
    read = {path for path in request.paths if verdict.read is None or path in verdict.read or path in verdict.faults}
    others = verdict.faults if request.changed is not None else ()
    pointed = set[str]() if checker.export else read.intersection(request.pointed)
    inactive = {path: checker.inactive_lines(path) for path in pointed if request.changed}
    return Checked(
        {path: Problems(verdict.faults.get(path, [])) for path in (*read, *others)},
        outside_build=set(request.paths) - read,
        rules_off=_rules_off(checker, pointed),
        inactive={path: lines for path, lines in inactive.items() if lines is not None},
        stops_at_errors=verdict.stops_at_errors,
        outside=_times_of(_beyond(verdict.read or (), str(checker.root))),
        warnings=checker.warnings_about(request),
    )


def _rules_off(checker: Checker, paths: Iterable[str]) -> dict[str, Sequence[Rule]]:
    return {path: rules for path in paths if (rules := checker.rules_off(path))}


def _in_copy(verdict: Verdict, export: Export) -> Verdict:
    """A file that the export only links is known by its real path. Any other of the working tree is the wrong one."""
    for path in verdict.faults:
        copy = export.in_copy(path)
        if not is_inside(path, str(cache_folder())) and copy != path and real_path(copy) != path:
            raise NoVerdict(f"it has read {path} of the working tree, in place of the earlier file")

    def own(path: str) -> str:
        return path if is_inside(path, export.copy) else export.in_copy(path)

    read = None if verdict.read is None else set(map(own, verdict.read))
    return verdict._replace(faults={own(path): each for path, each in verdict.faults.items()}, read=read)


def _beyond(paths: Collection[str], root: str) -> list[str]:
    cache, installed = str(cache_folder()), set(PACKAGE_FOLDERS)
    outside = (path for path in paths if not is_inside(path, root) and not is_inside(path, cache))
    return [path for path in outside if installed.isdisjoint(path.split(os.sep))]


def _times_of(paths: Iterable[str]) -> dict[str, int]:
    times = {}
    for path in paths:
        with suppress(OSError):
            times[path] = os.stat(path).st_mtime_ns
    return times
