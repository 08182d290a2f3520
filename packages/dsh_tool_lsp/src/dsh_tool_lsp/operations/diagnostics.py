"""`diagnostics`: of one file, of many, or what the working tree's changes have brought."""

import asyncio
import os
from collections.abc import Collection, Sequence

from dsh_lsp import Server
from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import Diagnostics
from dsh_tool_lsp.arguments import invalid
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.operations.possible import possible_places
from dsh_tool_lsp.problems.changes import Changes, changes_since
from dsh_tool_lsp.problems.checker import Checker
from dsh_tool_lsp.problems.leftovers import leftovers
from dsh_tool_lsp.problems.news import Aged, News
from dsh_tool_lsp.remarks import some_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.within import is_glob, matcher

_ORDER = ("error", "warning", "info")
_MAX_CHARACTERS = 1000
_MAX_REMARKS = 3

Asked = dict[Checker, list[str]]
"""The files that each server was to check."""


async def diagnostics(job: Job) -> Listing:
    names = job.arguments.file_paths
    if not names:
        return await _of_the_change(job)
    if len(names) > 1 or _is_many(job, names[0]):
        return await _of_files(job, await _files_named(job, names))
    source = job.files.read(names[0], for_diagnostics=True)
    server, *linters = job.files.checkers_of(str(source.path))
    if linters:
        return await _of_files(job, [str(source.path)])
    problems = (await job.servers.ask(Diagnostics(source))).problems
    if problems is None:
        return job.listing([], empty="No answer from the server.")
    return job.listing(_places(job, [(server, Aged(str(source.path), each)) for each in problems]), (), "No problems.")


def _is_many(job: Job, name: str) -> bool:
    path = job.files.base / name
    return os.path.isdir(path) or (is_glob(name) and not os.path.lexists(path))


async def _files_named(job: Job, names: Sequence[str]) -> list[str]:
    files, found = job.files, list[str]()
    for name in names:
        if not _is_many(job, name):
            found.append(str(files.read(name, for_diagnostics=True).path))
            continue
        some = await _files_matching(job, name)
        if not some:
            raise invalid(f"{name[:200]} holds no file of the workspace that a server is given")
        found += some
    return list(dict.fromkeys(filter(job.selection.wants, found)))


async def _files_matching(job: Job, name: str) -> list[str]:
    matches, listed = matcher(name, job.files.base, "file_path"), await job.files.all()
    return await in_thread(lambda _: sorted(filter(job.files.checkers_of, filter(matches, listed))))


async def _of_files(job: Job, paths: Sequence[str]) -> Listing:
    progress = await job.files.resume(tuple(paths))
    try:
        checkers = [Checker(job, server, progress) for server in job.files.all_servers]
        asked = await in_thread(lambda _: {each: list(filter(each.has, paths)) for each in checkers})
        budget = job.budget.part(0.85)
        await asyncio.gather(*(checker.check(some, budget) for checker, some in asked.items()))
        if all(path in each.now or each.failure for each, some in asked.items() for path in some):
            progress.now.clear()
    finally:
        job.files.keep(progress)
    found = [
        (checker.server, Aged(path, problem))
        for checker, some in asked.items()
        for path in some
        for problem in (checker.now[path].problems or () if path in checker.now else ())
    ]
    checked, unchecked = _report(job, asked)
    if len(paths) > 1:
        job.remarks.note(f"checked {counted(checked, 'file')}")
    empty = "No problems were found in what was checked." if checked else "No answer from the server."
    listing = job.listing(await in_thread(lambda _: _places(job, found)), (), empty if unchecked else "No problems.")
    listing.more_fields |= {"checked": checked, "unchecked": unchecked}
    return listing


async def _of_the_change(job: Job) -> Listing:
    revision = job.arguments.since or "HEAD"
    changes = await changes_since(job, revision)
    progress = await job.files.resume(changes.commit)
    try:
        news = [News(job, Checker(job, server, progress), changes) for server in job.files.all_servers]
        await asyncio.gather(*(each.find() for each in news))
        if all(each.is_finished or each.checker.failure for each in news):
            progress.now.clear()
    finally:
        job.files.keep(progress)
    found = [(each.checker.server, aged) for each in news for aged in each.problems]
    checked, unchecked = _report(job, {each.checker: each.paths for each in news})
    unchecked += _report_unserved(job, changes)
    older, changed = sum(each.older for each in news), len(changes.edits) + len(changes.others)
    summary = f"checked {counted(checked, 'file')} that {counted(changed, 'changed file')} can affect"
    if older:
        summary += f"; {counted(older, 'older problem')} {'is' if older == 1 else 'are'} left out"
    job.remarks.note(summary if changed or changes.submodules else f"no file differs from {revision[:200]}")
    if outside := {path for each in news for path in each.checker.outside_build}:
        job.remarks.note(
            f"outside this build, and not checked as they write no changed name: {_some_files(job, outside)}"
        )
    for doubt in dict.fromkeys(aged.doubt for _, aged in found if aged.doubt):
        job.remarks.note(f"those marked (may be older) are listed since {doubt}")
    possible: Sequence[Place] = ()
    if job.options.possible_uses:
        reported = {(aged.path, aged.problem.location.range.start.line) for _, aged in found}
        left = await leftovers(job, changes, reported)
        possible = await possible_places(job, left, advice="of names that the change removed")
    is_sure = not unchecked and not any(each.checker.failure for each in news)
    empty = "No new problems." if is_sure else "Nothing new was found in what was checked."
    listing = job.listing(await in_thread(lambda _: _places(job, found)), possible, empty)
    listing.more_fields |= {"checked": checked, "unchecked": unchecked, "older": older}
    return listing


def _report(job: Job, asked: Asked) -> tuple[int, int]:
    """Say what was not checked. Return how many files some server has checked, and how many some has not."""
    busy = [checker for checker, some in asked.items() if some]
    if busy and all(each.failure and not each.now for each in busy):
        assert busy[0].failure
        raise busy[0].failure
    checked, unchecked, late = set[str](), set[str](), set[str]()
    notes, warnings = dict[str, None](), dict[str, None]()
    for checker, paths in asked.items():
        for path in paths:
            result = checker.now.get(path)
            (checked if result and result.problems is not None else unchecked).add(path)
            if result:
                notes |= dict.fromkeys(result.notes)
                warnings |= dict.fromkeys(result.warnings)
            elif not checker.failure:
                late.add(path)
    for remark, texts in ((job.remarks.note, list(notes)), (job.remarks.warn, list(warnings))):
        for text in texts[:_MAX_REMARKS]:
            remark(text)
        if len(texts) > _MAX_REMARKS:
            remark(f"there are {len(texts) - _MAX_REMARKS} more such remarks; ask about one file for its own")
    if late:
        job.remarks.warn(f"not checked in time: {_some_files(job, late)}; call again to go on")
    if unchecked - late and len(checked | unchecked) > 1:
        job.remarks.warn(f"not checked by every server: {_some_files(job, unchecked - late)}")
    return len(checked), len(unchecked)


def _report_unserved(job: Job, changes: Changes) -> int:
    files = job.files
    unserved = [each.path for each in changes.edits if files.language(each.path).grammar]
    unserved = [path for path in unserved if not files.checkers_of(path) and job.selection.wants(path)]
    if unserved:
        job.remarks.warn(f"changed, and given to no server: {_some_files(job, unserved)}")
    if changes.submodules:
        names = some_of([files.namer.of_path(path).name for path in changes.submodules])
        job.remarks.warn(f"the changes in the submodule {names} were not followed; ask about its folder")
    return len(unserved) + len(changes.submodules)


def _some_files(job: Job, paths: Collection[str]) -> str:
    return f"{counted(len(paths), 'file')} ({some_of([job.files.namer.of_path(path).name for path in sorted(paths)])})"


def _places(job: Job, found: Sequence[tuple[Server, Aged]]) -> list[Place]:
    """The surely new first, and among those the errors."""
    ranked = {
        (bool(aged.doubt), _ORDER.index(aged.problem.severity), _place(job, server, aged)) for server, aged in found
    }
    return [place for *_, place in sorted(ranked)]


def _place(job: Job, server: Server, aged: Aged) -> Place:
    problem = aged.problem
    message = " ".join(problem.message.split())
    if len(message) > _MAX_CHARACTERS:
        message = f"{message[:_MAX_CHARACTERS]}…"
    text = f"{problem.severity}: {message}"
    fields = [
        ("severity", problem.severity),
        ("message", message),
        ("code", problem.code or ""),
        ("server", server.name),
    ]
    if len(job.files.checkers_of(aged.path)) > 1:
        text += f" [{server.name}]"
    if aged.doubt:
        text += " (may be older)"
        fields.append(("age", "unknown"))
    return job.files.namer.place(problem.location)._replace(text=text, fields=tuple(fields))
