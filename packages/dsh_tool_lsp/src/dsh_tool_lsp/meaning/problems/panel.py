"""Who checks what: the project's checkers first, and then the servers where those have left them something."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import NamedTuple

from attrs import evolve

from dsh_lsp import Server
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.checking import Check
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.outcomes import Outcome, outcome_of
from dsh_tool_lsp.meaning.problems.reach import ImportTrail
from dsh_tool_lsp.meaning.problems.second_look import CheckersSight


class Brief(NamedTuple):
    """What a call wants of one server, if no checker shares its files."""

    paths: Sequence[str] = ()
    pointed: Collection[str] = ()
    changed: Collection[str] | None = None
    orphans: Collection[str] = ()
    """The files that import one which is gone."""
    importing_anew: Collection[str] = ()


async def check_with_all(
    inquiry: Inquiry, brief_for: Callable[[Server], Awaitable[Brief]], then: Callable[[Outcome], Awaitable[Outcome]]
) -> list[Outcome]:
    """`then` finishes each outcome. The files of a checker that fails fall to their servers."""

    async def checked(server: Server, request: Check) -> Outcome:
        """A server's check may be followed by one of an export, which is as long. A checker's goes on by itself."""
        has_all_the_time = server.is_checker or request.changed is None
        seconds = (inquiry.budget.most().most() if has_all_the_time else inquiry.budget.half()).seconds_left
        return await outcome_of(inquiry.servers, server, evolve(request, seconds=seconds), inquiry.budget.most())

    def request_for(server: Server, brief: Brief) -> Check:
        return Check(server.name, inquiry.files.workspace, brief.paths, 0, brief.pointed, brief.changed)

    async def by_itself(server: Server) -> Outcome:
        return await checked(server, request_for(server, await brief_for(server)))

    async def outcomes_of(server: Server) -> list[Outcome]:
        if server.only_diagnostics:
            return [await then(await (runs.get(server.name) or by_itself(server)))]
        brief = await brief_for(server)
        request = request_for(server, brief)
        sharing = await in_thread(lambda _: _checkers_of(inquiry.files.checkers_of, brief.paths) if runs else ())
        verdicts = CheckersSight(inquiry.files, [await runs[name] for name in sharing], brief.paths)
        own = [path for path in brief.paths if path not in verdicts.judged]
        outcomes = [await checked(server, evolve(request, paths=own, pointed=set(own).intersection(brief.pointed)))]
        if blind := await in_thread(lambda _: _blind_among(inquiry.files, brief, verdicts) if sharing else []):
            left_out = set(filter(verdicts.leave_out, blind))
            look = await checked(server, evolve(request, paths=blind, pointed=left_out, is_second_look=True))
            outcomes.append(
                look._replace(
                    listed=await in_thread(lambda _: verdicts.missed_among(look, brief.orphans, brief.changed or ()))
                )
            )
        return [await then(each) for each in outcomes]

    servers = inquiry.files.all_servers
    runs = {each.name: asyncio.create_task(by_itself(each)) for each in servers if each.is_checker}
    try:
        return [each for some in await asyncio.gather(*map(outcomes_of, servers)) for each in some]
    finally:
        for run in runs.values():
            run.cancel()


def _checkers_of(checkers_of: Callable[[str], Sequence[Server]], paths: Sequence[str]) -> list[str]:
    return sorted({each.name for path in paths for each in checkers_of(path) if each.is_checker})


def _blind_among(files: Files, brief: Brief, verdicts: CheckersSight) -> list[str]:
    def has_other_imports(path: str) -> bool:
        return brief.changed is None or path in brief.importing_anew or path in brief.orphans

    pointed = (path for path in brief.paths if path in brief.pointed)
    blind = [path for path in pointed if verdicts.may_miss_a_break(path, has_other_imports=has_other_imports(path))]
    if brief.changed is None or all(path in brief.changed for path in blind):
        return blind
    return list(filter(ImportTrail(files, brief.paths, brief.changed).leads_to_the_change, blind))
