"""`diagnostics`: of one file, of many, or what the working tree's changes have brought."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import ExitStack

from dsh_lsp import LspError, Server
from dsh_lsp.kit.text import counted
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.checking import Check
from dsh_lsp.model.requests import Diagnostics
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.asking.selection import Selection, is_glob, named_among
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.checking.blind import warn_of_blind_spots
from dsh_tool_lsp.jobs.checking.bodies import warn_of_lost_bodies
from dsh_tool_lsp.jobs.checking.calls import warn_of_unseen_calls
from dsh_tool_lsp.jobs.checking.leftovers import leftovers
from dsh_tool_lsp.jobs.checking.loads import load_failures
from dsh_tool_lsp.jobs.checking.report import problem_places, report_coverage, some_files, unlisted_errors
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.history import History
from dsh_tool_lsp.meaning.problems.news import launch_checkers, news
from dsh_tool_lsp.meaning.problems.outcomes import Aged, Outcome
from dsh_tool_lsp.meaning.problems.panel import Brief, check_with_all
from dsh_tool_lsp.render.body import Silence
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.states.compare import Difference

_NO_PROBLEMS = Silence("No problems.", "No problems were found in what was checked.")
_NOTHING_NEW = Silence("No new problems.", "Nothing new was found in what was checked.")
_NOTHING_CHECKED = Silence("No new problems.", "Nothing was checked.")
_NO_ANSWER = Silence("No answer from the server.", "No answer from the server.")


async def diagnostics(job: Job) -> Listing:
    names = job.arguments.file_paths
    if not names:
        return await _of_the_change(job)
    job.files.enter(names)
    if len(names) > 1 or _is_many(job.files, names[0]):
        return await _of_files(job, await _files_named(job.files, job.selection, names))
    source = job.files.read(names[0], for_diagnostics=True)
    server, *linters = job.files.checkers_of(str(source.path))
    if linters or server.is_checker:
        return await _of_files(job, [str(source.path)])
    problems = (await job.servers.ask(Diagnostics(source))).problems
    if problems is None:
        return await _listing(job, [], _NO_ANSWER)
    request = Check(server.name, job.files.workspace, [str(source.path)], 0)
    outcome = Outcome(server, request, listed=[Aged(str(source.path), each) for each in problems])
    return await _listing(job, [outcome], _NO_PROBLEMS)


def _is_many(files: Files, name: str) -> bool:
    path = files.base / name
    return os.path.isdir(path) or (is_glob(name) and not os.path.lexists(path))


async def _files_named(files: Files, selection: Selection, names: Sequence[str]) -> list[str]:
    found = list[str]()
    for name in names:
        if _is_many(files, name):
            found += await asyncio.to_thread(named_among, await files.all(), name, files.base, files.checkers_of)
        else:
            found.append(str(files.read(name, for_diagnostics=True).path))
    return list(dict.fromkeys(filter(selection.wants, found)))


async def _of_files(job: Job, paths: Sequence[str]) -> Listing:
    async def brief_for(server: Server) -> Brief:
        own = await in_thread(lambda _: [path for path in paths if server in job.files.checkers_of(path)])
        return Brief(own, frozenset(own), at_risk=frozenset(own))

    async def recorded(outcome: Outcome) -> Outcome:
        if history and outcome.request.paths:
            await history.record(outcome)
        return outcome

    with ExitStack() as held:
        history = await _history_if_unchanged(job, held) if len(paths) > 1 else None
        outcomes = await check_with_all(job, brief_for, recorded)
    coverage = report_coverage(job.files, job.remarks, job.terms, outcomes)
    if len(paths) > 1:
        job.remarks.note(f"checked {counted(coverage.checked, 'file')}")
    listing = await _listing(job, outcomes, _NO_PROBLEMS if coverage.checked else _NO_ANSWER)
    listing.more_fields |= coverage._asdict()
    return listing


async def _history_if_unchanged(inquiry: Inquiry, held: ExitStack) -> History | None:
    """A check of a commit's own files is worth recording, whatever it was made for."""
    try:
        history = await History.begin(inquiry, "HEAD", held)
    except LspError:
        return None
    return None if history.changes.paths else history


async def _of_the_change(job: Job) -> Listing:
    revision = job.arguments.since or "HEAD"
    job.files.enter(job.arguments.within)
    with ExitStack() as held:
        history = await History.begin(job, revision, held)
        changes = history.changes
        await launch_checkers(job, changes)
        (touched, outcomes), failures = await asyncio.gather(news(job, history), load_failures(job, changes))
    checked, unchecked = report_coverage(job.files, job.remarks, job.terms, outcomes)
    unchecked += _report_unserved(job.files, job.remarks, job.selection, changes)
    older = sum(len(each.older) for each in outcomes)
    summary = f"checked {counted(checked, 'file')}; "
    if changes.paths:
        summary += f"{counted(len(changes.paths), 'file')} changed since {revision[:200]}"
    else:
        summary += f"no source or setting differs from {revision[:200]}"
    if older:
        summary += f"; {counted(older, 'older problem')} {'is' if older == 1 else 'are'} left out"
    job.remarks.note(summary)
    listed = [aged for each in outcomes for aged in each.listed]
    for doubt in dict.fromkeys(each.doubt for each in listed if each.doubt):
        job.remarks.note(f"those marked (may be older) are listed since {doubt}")
    for warning in unlisted_errors(job.files, outcomes):
        job.remarks.warn(warning)
    await warn_of_blind_spots(job, changes, touched, outcomes)
    await warn_of_lost_bodies(job, touched)
    await warn_of_unseen_calls(job, changes, touched, outcomes)
    possible: Sequence[Place] = ()
    if job.options.possible_uses:
        left = await leftovers(job, touched, outcomes)
        possible = await possible_places(job, left, advice="of names that the change removed")
    listing = await _listing(job, outcomes, _NOTHING_NEW if checked else _NOTHING_CHECKED, possible, failures.errors)
    listing.more_fields |= {"checked": checked, "unchecked": unchecked, "older": older}
    return listing


def _report_unserved(files: Files, remarks: Remarks, selection: Selection, changes: Difference) -> int:
    unserved = [path for path in changes.edits if files.language(path).syntax.grammar and not files.checkers_of(path)]
    unserved = [path for path in unserved if files.is_inside(path) and selection.wants(path)]
    if unserved:
        remarks.warn(f"changed, and given to no server: {some_files(files, unserved)}")
    return len(unserved)


async def _listing(
    job: Job,
    outcomes: Sequence[Outcome],
    silence: Silence,
    possible: Sequence[Place] = (),
    at_load: Sequence[Place] = (),
) -> Listing:
    found = [(each.server, aged) for each in outcomes for aged in each.listed if job.selection.wants(aged.path)]
    places = [*at_load, *await problem_places(job.files, job.index, found)]
    listing = job.listing(places, possible, silence)
    listing.more_fields["errors"] = sum(("severity", "error") in each.fields for each in places)
    return listing
