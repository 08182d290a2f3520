"""Who checks what: the project's checkers, and the servers where those leave them something."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from dsh_lsp import LspError, Server
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.checking import Check, Checked, Outlook
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.outcomes import Outcome, outcome_of
from dsh_tool_lsp.meaning.problems.reach import ImportTrail
from dsh_tool_lsp.meaning.problems.second_look import CheckersSight
from dsh_tool_lsp.meaning.servers import Servers


class Brief(NamedTuple):
    """What a call wants of one server, if no checker shares its files."""

    paths: Sequence[str] = ()
    pointed: Collection[str] = ()
    changed: Collection[str] | None = None
    at_risk: Collection[str] = ()
    """Those of `pointed` in which something may break at run time."""
    orphans: Collection[str] = ()
    """The files that import one which is gone."""
    importing_anew: Collection[str] = ()
    behind_output: Collection[str] = ()
    """The files that may reach the change through built output, where no import can be followed."""


async def ask_outlook(servers: Servers, budget: Budget, request: Outlook) -> Checked:
    try:
        return await servers.ask_aside(request, budget)
    except LspError:  # the check itself will say so
        return Checked()


async def check_with_all(
    inquiry: Inquiry, brief_for: Callable[[Server], Awaitable[Brief]], then: Callable[[Outcome], Awaitable[Outcome]]
) -> list[Outcome]:
    """`then` finishes each outcome. The files of a checker that fails fall to their servers."""

    async def by_itself(server: Server) -> Outcome:
        request = _request_for(inquiry.files, server, await brief_for(server))
        return await _checked(inquiry.servers, inquiry.budget, server, request)

    async def outcomes_of(server: Server) -> list[Outcome]:
        if server.is_checker:
            return [await then(await runs[server.name])]
        if server.only_diagnostics or not runs:
            return [await then(await by_itself(server))]
        brief = await brief_for(server)
        sharing = await in_thread(lambda _: _checkers_of(inquiry.files, brief.paths))
        outcomes = await _beside_checkers(inquiry, server, brief, {name: runs[name] for name in sharing})
        return [await then(each) for each in outcomes]

    servers = inquiry.files.all_servers
    runs = {each.name: asyncio.create_task(by_itself(each)) for each in servers if each.is_checker}
    try:
        return [each for some in await asyncio.gather(*map(outcomes_of, servers)) for each in some]
    finally:
        for run in runs.values():
            run.cancel()


async def _beside_checkers(
    inquiry: Inquiry, server: Server, brief: Brief, runs: Mapping[str, asyncio.Task[Outcome]]
) -> list[Outcome]:
    """A server's check of the files that no checker takes, and its second look where they are blind.

    The look is taken while they run, by what they left out the last time. If that has changed, it is taken again.
    """
    files, request = inquiry.files, _request_for(inquiry.files, server, brief)
    running = [name for name, run in runs.items() if not run.done()]
    look = None
    if running and brief.changed:
        asked = (Outlook(name, files.workspace, brief.at_risk) for name in running)
        outlooks = [await ask_outlook(inquiry.servers, inquiry.budget, each) for each in asked]
        look = await _second_look(inquiry, server, brief, CheckersSight(files, outlooks, brief.paths), None)
    verdicts = [outcome for outcome in [await run for run in runs.values()] if not outcome.failure]
    judged = {path for each in verdicts for path in each.request.paths}
    own = [path for path in brief.paths if path not in judged]
    request = evolve(request, paths=own, pointed=set(own).intersection(brief.pointed))
    outcomes = [await _checked(inquiry.servers, inquiry.budget, server, request)]
    sight = CheckersSight(files, [each.checked for each in verdicts], brief.paths)
    if last := await _second_look(inquiry, server, brief, sight, look):
        missed = await in_thread(lambda _: sight.missed_among(last, brief.orphans, brief.changed or ()))
        outcomes.append(last._replace(listed=missed))
    return outcomes


async def _second_look(
    inquiry: Inquiry, server: Server, brief: Brief, sight: CheckersSight, earlier: Outcome | None
) -> Outcome | None:
    blind = await in_thread(lambda _: _blind_among(inquiry.files, brief, sight)) if brief.at_risk else []
    if not blind:
        return None
    left_out = set(filter(sight.leave_out, blind))
    if earlier and (earlier.request.paths, earlier.request.pointed) == (blind, left_out):
        return earlier
    request = evolve(_request_for(inquiry.files, server, brief), paths=blind, pointed=left_out, is_second_look=True)
    return await _checked(inquiry.servers, inquiry.budget, server, request)


async def _checked(servers: Servers, budget: Budget, server: Server, request: Check) -> Outcome:
    """A server's check may be followed by one of an export, which is as long. A checker's goes on by itself."""
    has_all_the_time = server.is_checker or request.changed is None
    seconds = (budget.most().most() if has_all_the_time else budget.half()).seconds_left
    return await outcome_of(servers, server, evolve(request, seconds=seconds), budget.most())


def _request_for(files: Files, server: Server, brief: Brief) -> Check:
    return Check(server.name, files.workspace, brief.paths, 0, brief.pointed, brief.changed)


def _checkers_of(files: Files, paths: Sequence[str]) -> list[str]:
    return sorted({each.name for path in paths for each in files.checkers_of(path) if each.is_checker})


def _blind_among(files: Files, brief: Brief, sight: CheckersSight) -> list[str]:
    def has_other_imports(path: str) -> bool:
        return brief.changed is None or path in brief.importing_anew or path in brief.orphans

    at_risk = (path for path in brief.paths if path in brief.at_risk)
    blind = [path for path in at_risk if sight.may_miss_a_break(path, has_other_imports=has_other_imports(path))]
    if brief.changed is None or all(path in brief.changed for path in blind):
        return blind
    trail = ImportTrail(files, brief.paths, brief.changed)
    return [path for path in blind if path in brief.behind_output or trail.leads_to_the_change(path)]
