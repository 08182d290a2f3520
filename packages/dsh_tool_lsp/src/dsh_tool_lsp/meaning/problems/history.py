"""What the earlier state had wrong: as it was recorded while the working tree was that, or found in an export."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from dsh_lsp import ErrorCode, LspError, Problems, Server
from dsh_lsp.disk import Feed
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.git import GitFailed
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.checking import Check, Checked
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.problems.doubts import AgeDoubt, age_doubt, regenerated
from dsh_tool_lsp.meaning.problems.records import Finding, Had, SavedProblems
from dsh_tool_lsp.states.changes import Changes, changes_since, present_files
from dsh_tool_lsp.states.checked_files import CheckedFiles
from dsh_tool_lsp.states.export import area_for, export_to
from dsh_tool_lsp.states.layout import Layout, layout_of
from dsh_tool_lsp.states.snapshot import Snapshot


class Past(NamedTuple):
    """For one server, by the paths that the files had in the commit."""

    files: dict[str, Had]
    doubts: dict[str, str]
    """Why a file is missing, or why what it has may be new all the same."""
    failure: LspError | None = None
    """Set if some file is missing."""


class History:
    """For one call."""

    def __init__(self, job: Job, changes: Changes, generated: Mapping[str, int], feed: Feed, held: ExitStack) -> None:
        self.changes = changes
        self._job, self._generated, self._feed, self._held = job, generated, feed, held
        self._moved: set[str] = set()
        """The files that have changed since git was asked."""
        self._exporting = asyncio.Lock()
        self._export: Export | None = None
        self._layout: Layout | None = None
        self._checked = CheckedFiles(job.files, *job.files.all_servers)

    @classmethod
    async def begin(cls, job: Job, since: str | Snapshot, held: ExitStack) -> "History":
        """It lasts until `held` is closed. The disk is followed from before git is asked."""
        await job.files.feed()
        feed = held.enter_context(closing(job.files.subscribe()))
        await feed.take()
        changes = await changes_since(job, since)
        return cls(job, changes, await regenerated(job, changes), feed, held)

    def generated_for(self, server: Server) -> dict[str, int]:
        checkers_of = self._job.files.checkers_of
        return {path: time for path, time in self._generated.items() if server in (checkers_of(path) or [server])}

    async def record(self, server: Server, now: Checked) -> None:
        """Keep a check of the working tree, if that has been the commit all along."""
        if await self._can_record(server, now):
            await self._learn(server, now, now)

    async def past(self, server: Server, now: Checked, wanted: Mapping[str, str]) -> Past:
        """`wanted` has the path that each faulty file had in the commit, and the one that it has now."""
        saved = await in_thread(lambda _: self._record(server).read()) if wanted else {}
        usable = (old for old, new in wanted.items() if old in saved and saved[old].linted >= (new in now.linted))
        past = Past({path: saved[path] for path in usable}, {})
        missing = [path for path in wanted if path not in past.files]
        if await self._can_record(server, now, is_needed=bool(missing)):
            then, failure = now, LspError(ErrorCode.TIMEOUT, "")
        elif missing:
            then, failure = await self._check_export(server, missing)
        else:
            return past
        found, doubt = await self._learn(server, then, now)
        for path in missing:
            if path not in found:
                past.doubts[path] = failure.message
                if path not in then.files:
                    past = past._replace(failure=failure)
                continue
            past.files[path] = found[path]
            if why := doubt.about(path):
                past.doubts[path] = why
        return past

    def _record(self, server: Server) -> SavedProblems:
        return SavedProblems(self._job.files.workspace, self.changes.since.identity, server)

    async def _learn(self, server: Server, then: Checked, now: Checked) -> tuple[dict[str, Had], AgeDoubt]:
        """What a check of the commit's files has found. All that is beyond doubt is recorded."""
        answered = ((path, each.problems) for path, each in then.files.items() if each.problems is not None)
        found = {path: Had(list(map(Finding.of, problems)), path in then.linted) for path, problems in answered}
        doubt = AgeDoubt()
        if any(each.findings for each in found.values()):
            generated = self.generated_for(server)
            doubt = await age_doubt(self._job, server, self.changes, generated, now.outside, await self._lost())

        def is_sure(path: str) -> bool:
            return not (then.warnings or then.files[path].warnings or (found[path].findings and doubt.about(path)))

        await in_thread(lambda _: self._record(server).add({path: found[path] for path in filter(is_sure, found)}))
        return found, doubt

    async def _can_record(self, server: Server, now: Checked, *, is_needed: bool = False) -> bool:
        """Whether a check was of the commit's files, and tells something new of them."""
        if self.changes.paths:
            return False
        saved = {} if is_needed else await in_thread(lambda _: self._record(server).read())
        is_new = any(path not in saved or saved[path].linted < (path in now.linted) for path in now.files)
        return (is_needed or is_new) and await self._is_unchanged()

    async def _is_unchanged(self) -> bool:
        """If a file has changed since git was asked, the check may have seen another state."""
        files, moved = self._job.files, await self._moved_files(anew=True)
        listed = await files.all() if moved else ()
        return not any(path in listed or files.is_code(path) for path in moved)

    async def _moved_files(self, *, anew: bool = False) -> set[str]:
        changes = await self._feed.take(anew=anew)
        self._moved.update(each.path for each in changes if not each.folder)
        return set(self._moved)

    async def _lost(self) -> list[str]:
        """The files that the export did not show as they were. A linked one may have changed while it was checked."""
        if self._layout is None:
            return []
        return [*self._layout.lost, *await self._moved_behind_links(self._layout)]

    async def _moved_behind_links(self, layout: Layout) -> frozenset[str]:
        """Where no file events come, only those that a checker may read are looked at again."""
        await self._feed.look_at(filter(self._checked.may_be_read, layout.linked))
        return layout.linked.intersection(await self._moved_files())

    async def _check_export(self, server: Server, paths: Collection[str]) -> tuple[Checked, LspError]:
        """The error is the cause for each file that the result lacks."""
        job = self._job
        try:
            export = await self._exported()
            copies, budget = list(map(export.in_copy, paths)), job.budget.most()
            workspace = Path(export.in_copy(str(job.files.workspace)))
            request = Check(server.name, workspace, copies, budget.seconds_left, frozenset(copies), proves=False)
            checked = await job.servers.ask_aside(request, budget)
        except LspError as error:
            return Checked(), LspError(error.code, f"the earlier files could not be checked: {cause_of(error)}")
        except (OSError, GitFailed) as error:
            cause = getattr(error, "strerror", None) or error
            return Checked(), LspError(ErrorCode.UNAVAILABLE, f"the earlier files could not be exported: {cause}")
        late = LspError(ErrorCode.TIMEOUT, f"the earlier files were not checked in time; {job.terms.again}")
        return _in_origin(checked, export), late

    async def _layout_with(self, changed: Collection[str]) -> Layout:
        return await in_thread(lambda _: layout_of(self.changes.since, set(changed), self._checked))

    async def _exported(self) -> Export:
        async with self._exporting:
            if self._export is None:
                state, environments = self.changes.since, await self._feed.environments()
                present = () if state.repositories else await present_files(self._job)
                layout = await self._layout_with(self.changes.paths)
                if moved := await self._moved_behind_links(layout):  # as by a build script, in the check just made
                    layout = await self._layout_with([*self.changes.paths, *moved])
                area = self._held.enter_context(closing(area_for(state, layout)))
                self._export = await in_thread(lambda _: export_to(area, state, layout, environments, present))
                self._layout = layout
        return self._export


def _in_origin(checked: Checked, export: Export) -> Checked:
    """With the working tree's paths, also in the messages."""

    def turned(result: Problems) -> Problems:
        if result.problems is None:
            return result
        texts = ((each, each.message.replace(export.copy, export.origin)) for each in result.problems)
        return evolve(result, problems=[evolve(each, message=text) for each, text in texts])

    files = {export.in_origin(path): turned(result) for path, result in checked.files.items()}
    return evolve(checked, files=files, linted=set(map(export.in_origin, checked.linted)))
