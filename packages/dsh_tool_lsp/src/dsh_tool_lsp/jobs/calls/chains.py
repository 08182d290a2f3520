"""`outgoingCalls` with `to`: how one function gets to another."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.asking.gaps import Cause
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.project.outskirts import outskirts_of
from dsh_tool_lsp.jobs.calls.no_way import note_where_it_ends
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.calls.chains import different_chains
from dsh_tool_lsp.meaning.calls.graph import Edge, How
from dsh_tool_lsp.meaning.calls.steps import Steps
from dsh_tool_lsp.meaning.calls.ways import Wayfinder, Ways
from dsh_tool_lsp.meaning.targets.declared import own_declarations
from dsh_tool_lsp.render.body import Silence
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place

_MAX_CHAINS = 3
_BY_NAME_ALONE = (How.UNTYPED, How.COMMON)
_NO_WAY = Silence("No way was found.", "No way was found in what could be seen.")


async def chains(job: Job) -> Listing:
    await job.files.feed()
    stops = await _stops(job)
    inner, named = job.aside(job.budget.most()), [each for some in stops for each in some]
    finder = Wayfinder(inner, job.files.language_of(named[0]), named)
    legs = [await finder.between(starts, goals) for starts, goals in pairwise(stops)]
    is_found = all(each.chains for each in legs)
    if is_found:
        places = await _shown(job, legs, named)
        if not any(edge.how in _BY_NAME_ALONE for leg in legs for chain in leg.chains for edge in chain):
            # Where the server failed, it can only have hidden a further way.
            inner.remarks.gaps -= {each for each in inner.remarks.gaps if each.cause is Cause.FAILED}
    else:
        places = []
        note_where_it_ends(job.files, job.remarks, [some[0] for some in stops], legs)
    job.remarks.take_over(inner.remarks)
    if not all(each.is_finished for each in legs):
        job.remarks.warn(f"the time ran out before every {'shorter ' * is_found}way was tried; {job.terms.again}")
    return Listing(places, (), _NO_WAY, job.terms)


async def _stops(job: Job) -> list[list[Declaration]]:
    """The declarations of each function that is named, in the order of the way."""
    arguments = job.arguments
    starts, goals = await own_declarations(job, arguments), await own_declarations(job, arguments.about(arguments.to))
    if not arguments.via:
        if starts[0] == goals[0]:
            raise invalid(f"{job.terms.argument('to')} names the function that the chain starts from")
        return [starts, goals]
    between = await own_declarations(job, arguments.about(arguments.via))
    if between[0] in (starts[0], goals[0]):
        raise invalid(f"{job.terms.argument('via')} names an end of the chain; name a function between the two")
    return [starts, between, goals]


async def _shown(job: Job, legs: Sequence[Ways], stops: Collection[Declaration]) -> list[Place]:
    steps, firsts = legs[0].steps, [each.chains[0] for each in legs]
    candidates = [
        tuple(edge for part in (*firsts[:at], chain, *firsts[at + 1 :]) for edge in part)
        for at, leg in enumerate(legs)
        for chain in leg.chains
    ]
    different = list(islice(different_chains(steps.graph, candidates), _MAX_CHAINS + 1))
    shown = different[:_MAX_CHAINS]
    if len(shown) > 1:
        more = ", and there are more" if len(different) > len(shown) else ""
        job.remarks.note(f"each further chain shows only the steps in which it differs{more}")
    places, labels = list[Place](), dict[Edge, str]()
    for number, own_steps in enumerate(shown, 1):
        for depth, edge in own_steps.items():
            labels[edge], explained = f"{number}.{depth}" if len(shown) > 1 else str(depth), edge
            with suppress(OutOfTime):
                explained = await steps.registrations.explained(edge)
            places += _places(job.files, explained, labels[edge], (("chain", number), ("depth", depth)))
    named = set(map(steps.graph.key, stops))
    open_calls = {edge: label for edge, label in labels.items() if steps.graph.key(edge.callee) not in named}
    with suppress(OutOfTime):
        await _note_overrides(job, steps, open_calls, {each.callee for chain in candidates for each in chain})
    if guesses := sum(not each.how.is_sure for each in labels):
        job.remarks.warn(f"check the {counted(guesses, 'possible step')}")
    return places


async def _note_overrides(job: Job, steps: Steps, labels: dict[Edge, str], leading_on: Collection[Declaration]) -> None:
    """Those that are known to lead to the goal are named first, and those of examples and tests last."""

    def rank(override: Declaration) -> tuple[int, bool, Declaration]:
        return len(outskirts_of(job.files, override.path)), override not in leading_on, override

    said: dict[Declaration, str] = {}
    for edge in (each for each in labels if each.how.is_sure):
        edges = await steps.graph.edges_at([edge.site])
        called = next((each.callee for each in edges if each.how is How.CALL), edge.callee)
        overrides = {steps.graph.key(each.callee): each.callee for each in edges if each.how is How.OVERRIDE}.values()
        are_several = sum(steps.territory.has(each.path) for each in overrides) > 1
        if are_several or any(each in leading_on and each != edge.callee for each in overrides):
            classes = some_of([".".join(each.containers)[:100] or each.name for each in sorted(overrides, key=rank)])
            count = counted(len(overrides), "override")
            said.setdefault(called, f"at step {labels[edge]}, {called.qualified[:200]} has {count}, in {classes}")
    if said:
        choice = [] if job.arguments.via else [f"{job.terms.argument('via')} picks one"]
        job.remarks.note("; ".join([*said.values(), *choice]))


def _places(files: Files, edge: Edge, label: str, numbers: tuple[tuple[str, int], ...]) -> Iterator[Place]:
    """A step through a library has two: where it is entered, and where it comes back."""
    assert edge.caller
    caller, callee = edge.caller.qualified[:200], edge.callee.qualified[:200]
    fields: tuple[tuple[str, str | int], ...] = (*numbers, ("caller", caller), ("callee", callee))
    call = files.place(edge.site)._replace(fields=(*fields, ("how", edge.how.name.lower())))
    if edge.detour and edge.how is How.LIBRARY:
        yield call._replace(label=f"({label}: {caller} enters a library by {edge.detour.entered[:200]})")
        back = f"({label}: {edge.how.value} to {callee}, which {edge.detour.why})"
        yield files.place(edge.callee)._replace(label=back, fields=(*fields, ("how", "comeback")))
    else:
        said = ", ".join(filter(None, [f"{caller} calls {callee}", _grounds_of(edge)]))
        yield call._replace(label=f"({label}: {said})")


def _grounds_of(edge: Edge) -> str:
    if edge.detour:
        return f"possible: it {edge.detour.why}"
    if edge.how is How.PASSED and edge.site.role.called and edge.callee.sort is Sort.VARIABLE:
        return "possible: it is a variable that holds a function"
    return edge.how.value
