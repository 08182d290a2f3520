"""Following calls for several levels."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.asking.selection import Selection
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.meaning.account.evidence import FAR
from dsh_tool_lsp.meaning.account.verdicts import Possible
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.target import Target, target_at
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order


class Neighbours(NamedTuple):
    """One function's callers or callees. `onward` are the functions at their other ends."""

    places: list[Place]
    possible: dict[Occurrence, Possible]
    onward: list[Declaration]
    own: Sequence[Declaration] = ()
    tier: Callable[[Occurrence], int] = lambda _: FAR


Expand = Callable[[Job, Target], Awaitable[Neighbours]]
Label = Callable[[Place, str], Place]
"""It adds to a place the name of the function that was expanded."""


async def by_levels(job: Job, expand: Expand, label: Label, advice: str) -> Listing:
    """A function is expanded once. Possible calls are listed and not followed."""
    target = await locate(job, job.arguments)
    first = await expand(job, target)
    places, possible, onward = first.places, dict(first.possible), first.onward
    if job.arguments.depth > 1:
        places = _at_depth(1, [label(each, first.own[0].qualified if first.own else target.name) for each in places])
    seen, in_strings = set(first.own), set[Occurrence]()
    for depth in range(2, job.arguments.depth + 1):
        functions = [
            each for each in dict.fromkeys(onward) if each not in seen and _can_follow(job.files, job.selection, each)
        ]
        seen.update(functions)
        steps = await _level(job, expand, functions)
        if steps is None:
            left = counted(len(functions), "function")
            job.remarks.warn(f"stopped after level {depth - 1}: there was no time for the {left} of the next")
            break
        level = (label(place, each.qualified) for each, step in steps.items() for place in step.places)
        places += _at_depth(depth, in_order(level, job.files.is_ignored))
        for site, why in (each for step in steps.values() for each in step.possible.items()):
            if site.role.text:
                in_strings.add(site)
            else:
                possible[site] = why
        onward = [each for step in steps.values() for each in step.onward]
    if unlisted := len(in_strings - possible.keys()):
        job.remarks.note(f"not listed: {counted(unlisted, 'string')} with the name of a function of a further level")
    if job.arguments.depth > 1:
        advice += "; they were not followed"
    return job.listing(places, await possible_places(job, possible, first.tier, advice))


def _can_follow(files: Files, selection: Selection, function: Declaration) -> bool:
    if not files.is_inside(function.path) or selection.excludes(function.path):
        return False
    return files.source(files.document(function.path)) is not None


def _at_depth(depth: int, places: Sequence[Place]) -> list[Place]:
    return [each._replace(fields=(*each.fields, ("depth", depth))) for each in places]


async def _level(job: Job, expand: Expand, functions: Sequence[Declaration]) -> dict[Declaration, Neighbours] | None:
    """None unless the whole level was done in time. Its warnings count, and its notes would only be noise."""
    inner = job.aside(job.budget.most())
    budget, remarks = inner.budget, inner.remarks
    steps, reserve = {}, budget.seconds_left * 0.05
    for function in functions:
        try:
            steps[function] = await expand(inner, target_at(inner.files, function))
        except LspError as error:
            if error.code is ErrorCode.TIMEOUT:
                return None
            remarks.warn(f"{function.qualified} was not followed: {cause_of(error)}")
        if budget.seconds_left < reserve:
            return None
    job.remarks.take_over(remarks)
    return steps
