"""What the earlier state had wrong: as it was recorded while the working tree was that, or found in an export."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import ExitStack, closing
from functools import partial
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
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.doubts import AgeDoubt, age_doubt, regenerated
from dsh_tool_lsp.meaning.problems.outcomes import Outcome
from dsh_tool_lsp.meaning.problems.records import Finding, Had, SavedProblems
from dsh_tool_lsp.states.checked_files import CheckedFiles
from dsh_tool_lsp.states.compare import Difference, compare
from dsh_tool_lsp.states.earlier import Earlier, earlier_state, present_files
from dsh_tool_lsp.states.export import area_for, export_to
from dsh_tool_lsp.states.layout import Layout, layout_of
from dsh_tool_lsp.states.snapshot import Snapshot
from dsh_tool_lsp.states.state import WORKING_TREE


class Past(NamedTuple):
    """For one server, by the paths that the files had in the commit."""

    files: dict[str, Had]
    doubts: dict[str, str]
    """Why a file is missing, or why what it has may be new all the same."""
    failure: LspError | None = None
    """Set if some file is missing."""


class _Exported(NamedTuple):
    export: Export
    layout: Layout


class History:
    """For one call."""

    def __init__(
        self,
        inquiry: Inquiry,
        earlier: Earlier,
        changes: Difference,
        generated: Mapping[str, int],
        feed: Feed,
        held: ExitStack,
    ) -> None:
        self.changes = changes
        """From the earlier state to the working tree."""
        self._inquiry, self._earlier, self._generated, self._feed, self._held = inquiry, earlier, generated, feed, held
        self._moved: set[str] = set()
        """The files that have changed since git was asked."""
        self._exporting = asyncio.Lock()
        self._exported: _Exported | None = None
        self._checked = CheckedFiles(inquiry.files, *inquiry.files.all_servers)

    @classmethod
    async def begin(cls, inquiry: Inquiry, since: str | Snapshot, held: ExitStack) -> "History":
        """It lasts until `held` is closed. The disk is followed from before git is asked."""
        await inquiry.files.feed()
        feed = held.enter_context(closing(inquiry.files.subscribe()))
        await feed.take()
        earlier = await earlier_state(inquiry.files, since, inquiry.terms)
        changes = await in_thread(partial(compare, inquiry.files, earlier.state, WORKING_TREE))
        return cls(inquiry, earlier, changes, await regenerated(inquiry.files, earlier), feed, held)

    def generated_for(self, server: Server) -> dict[str, int]:
        checkers_of = self._inquiry.files.checkers_of
        return {path: time for path, time in self._generated.items() if server in (checkers_of(path) or [server])}

    async def record(self, now: Outcome) -> None:
        """Keep a check of the working tree, if that has been the commit all along."""
        if await self._can_record(now):
            await self._learn(now.checked, now)

    async def past(self, now: Outcome, wanted: Mapping[str, str]) -> Past:
        """`wanted` has the path that each faulty file had in the commit, and the one that it has now."""
        saved = await in_thread(lambda _: self._record(now).read()) if wanted else {}
        usable = (old for old, new in wanted.items() if _covers(saved.get(old), is_linted=new in now.checked.linted))
        past = Past({path: saved[path] for path in usable}, {})
        missing = [path for path in wanted if path not in past.files]
        if await self._can_record(now, is_needed=bool(missing)):
            then, failure = now.checked, LspError(ErrorCode.TIMEOUT, "")
        elif missing:
            # A checker's one run tells of all files, so no later call needs another.
            others = [path for path in now.request.paths if now.server.is_checker and path not in past.files]
            then, failure = await self._check_export(now, list(dict.fromkeys([*missing, *others])))
        else:
            return past
        found, doubt = await self._learn(then, now)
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

    def _record(self, of: Outcome) -> SavedProblems:
        workspace, state = self._inquiry.files.workspace, self._earlier.identity
        return SavedProblems(workspace, state, of.server, is_second_look=of.request.is_second_look)

    async def _learn(self, then: Checked, now: Outcome) -> tuple[dict[str, Had], AgeDoubt]:
        """What a check of the commit's files has found. All that is beyond doubt is recorded."""
        answered = ((path, each.problems) for path, each in then.files.items() if each.problems is not None)
        found = {path: Had(list(map(Finding.of, problems)), path in then.linted) for path, problems in answered}
        server, doubt = now.server, AgeDoubt()
        if server.is_checker:  # what it finds in a file that it has just begun to check is new to the project
            found = dict.fromkeys(then.outside_build, Had([])) | found
        if any(each.findings for each in found.values()):
            generated = self.generated_for(server)
            doubt = await age_doubt(
                self._inquiry.files,
                self._inquiry.index,
                self._inquiry.budget,
                server,
                self._earlier,
                self.changes,
                generated,
                now.checked.outside,
                await self._lost(),
            )

        def is_sure(path: str) -> bool:
            has_warnings = then.warnings or (path in then.files and then.files[path].warnings)
            return not (has_warnings or (found[path].findings and doubt.about(path)))

        if not (server.is_checker and then.has_stopped):
            await in_thread(lambda _: self._record(now).add({path: found[path] for path in filter(is_sure, found)}))
        return found, doubt

    async def _can_record(self, now: Outcome, *, is_needed: bool = False) -> bool:
        """Whether a check was of the commit's files, and tells something new of them."""
        if self.changes.paths:
            return False
        saved = {} if is_needed else await in_thread(lambda _: self._record(now).read())
        is_new = not all(_covers(saved.get(path), is_linted=path in now.checked.linted) for path in now.checked.files)
        return (is_needed or is_new) and await self._is_unchanged()

    async def _is_unchanged(self) -> bool:
        """If a file has changed since git was asked, the check may have seen another state."""
        files, moved = self._inquiry.files, await self._moved_files(anew=True)
        listed = await files.all() if moved else ()
        return not any(path in listed or files.is_code(path) for path in moved)

    async def _moved_files(self, *, anew: bool = False) -> set[str]:
        changes = await self._feed.take(anew=anew)
        self._moved.update(each.path for each in changes if not each.folder)
        return set(self._moved)

    async def _lost(self) -> list[str]:
        """The files that the export did not show as they were. A linked one may have changed while it was checked."""
        if self._exported is None:
            return []
        return [*self._exported.layout.lost, *await self._moved_behind_links(self._exported.layout)]

    async def _moved_behind_links(self, layout: Layout) -> frozenset[str]:
        """Where no file events come, only those that a checker may read are looked at again."""
        await self._feed.look_at(filter(self._checked.may_be_read, layout.linked))
        return layout.linked.intersection(await self._moved_files())

    async def _check_export(self, now: Outcome, paths: Collection[str]) -> tuple[Checked, LspError]:
        """The error is the cause for each file that the result lacks."""
        inquiry = self._inquiry
        try:
            export = await self._export()
            copies, budget = list(map(export.in_copy, paths)), inquiry.budget.most()
            workspace = Path(export.in_copy(str(inquiry.files.workspace)))
            request = Check(now.server.name, workspace, copies, budget.seconds_left, frozenset(copies), proves=False)
            checked = await inquiry.servers.ask_aside(
                evolve(request, is_second_look=now.request.is_second_look), budget
            )
        except LspError as error:
            return Checked(), LspError(error.code, f"the earlier files could not be checked: {cause_of(error)}")
        except (OSError, GitFailed) as error:
            cause = getattr(error, "strerror", None) or error
            return Checked(), LspError(ErrorCode.UNAVAILABLE, f"the earlier files could not be exported: {cause}")
        if checked.stops_at_errors and not now.checked.stops_at_errors:
            return Checked(), LspError(
                ErrorCode.UNAVAILABLE, "the check of the earlier files stopped at a syntax error"
            )
        late = LspError(ErrorCode.TIMEOUT, f"the earlier files were not checked in time; {inquiry.terms.again}")
        return _in_origin(checked, export), late

    async def _layout_with(self, changed: Collection[str]) -> Layout:
        return await in_thread(lambda _: layout_of(self._earlier, set(changed), self._checked))

    async def _export(self) -> Export:
        async with self._exporting:
            if self._exported is None:
                state, environments = self._earlier, await self._feed.environments()
                present = () if state.repositories else await present_files(self._inquiry.files)
                layout = await self._layout_with(self.changes.paths)
                if moved := await self._moved_behind_links(layout):  # as by a build script, in the check just made
                    layout = await self._layout_with([*self.changes.paths, *moved])
                area = self._held.enter_context(closing(area_for(state, layout)))
                export = await in_thread(lambda _: export_to(area, state, layout, environments, present))
                self._exported = _Exported(export, layout)
        return self._exported.export


def _covers(record: Had | None, *, is_linted: bool) -> bool:
    """Whether a file's record has looked for all that today's check has."""
    return record is not None and (record.linted or not is_linted)


def _in_origin(checked: Checked, export: Export) -> Checked:
    """With the working tree's paths, also in the messages."""

    def turned(result: Problems) -> Problems:
        if result.problems is None:
            return result
        texts = ((each, each.message.replace(export.copy, export.origin)) for each in result.problems)
        return evolve(result, problems=[evolve(each, message=text) for each, text in texts])

    files = {export.in_origin(path): turned(result) for path, result in checked.files.items()}
    linted, left_out = (set(map(export.in_origin, each)) for each in (checked.linted, checked.outside_build))
    return evolve(checked, files=files, linted=linted, outside_build=left_out)
