"""`outgoingCalls` with `to`: how one function gets to another."""

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.calls.chains import MAX_CALLS, MAX_CHAINS, Ways, ways_between
from dsh_tool_lsp.meaning.calls.graph import Edge, Graph
from dsh_tool_lsp.meaning.targets.declared import own_declarations
from dsh_tool_lsp.render.body import Silence
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place

_NO_WAY = Silence("No way was found.", "No way was found in what could be seen.")


async def chains(job: Job) -> Listing:
    await job.files.feed()
    starts = await own_declarations(job, job.arguments)
    goals = await own_declarations(job, job.arguments.about(job.arguments.to))
    if starts[0] == goals[0]:
        raise invalid(f"{job.terms.argument('to')} names the function that the chain starts from")
    inner = job.aside(job.budget.most())
    graph = Graph(inner, job.files.language_of(starts[0]))
    ways = await ways_between(graph, starts, goals)
    job.remarks.take_over(inner.remarks)
    shown = ways.chains[:MAX_CHAINS]
    if len(shown) > 1:
        more = ", and more are as short" if len(ways.chains) > len(shown) else ""
        job.remarks.note(f"each further chain is shown from where it parts from those before it{more}")
    if not ways.is_finished:
        job.remarks.warn(f"the time ran out before every {'shorter ' if shown else ''}way was tried; {job.terms.again}")
    if guesses := len({edge.site for chain in shown for edge in chain if not edge.how.is_sure}):
        job.remarks.warn(f"check the {counted(guesses, 'possible step')}")
    if not shown:
        job.remarks.note(f"not followed: {'; '.join(_not_followed(job.files, graph, ways))}")
    places = [
        _place(job.files, edge, number, step, several=len(shown) > 1)
        for number, chain in enumerate(shown, 1)
        for step, edge in enumerate(chain, 1)
        if not any(earlier[:step] == chain[:step] for earlier in shown[: number - 1])
    ]
    return Listing(places, (), _NO_WAY, job.terms)


def _not_followed(files: Files, graph: Graph, ways: Ways) -> list[str]:
    parts = []
    if names := list(dict.fromkeys(each.qualified[:100] for each in ways.uncalled)):
        parts.append(f"whatever calls {some_of(names)}, where the way back from the goal ends")
    if graph.indirect:
        parts.append(f"calls through a variable or of an unknown name, at {files.some_lines(graph.indirect)}")
    if graph.into_libraries:
        parts.append(f"calls into libraries, which may call back, at {files.some_lines(graph.into_libraries)}")
    if ways.is_cut:
        parts.append(f"chains of more than {MAX_CALLS} calls")
    return [*parts, "names that code computes, and calls that are not written, such as an operator's"]


def _place(files: Files, edge: Edge, chain: int, step: int, *, several: bool) -> Place:
    assert edge.caller
    caller, callee = edge.caller.qualified[:200], edge.callee.qualified[:200]
    number = f"{chain}.{step}" if several else str(step)
    label = ", ".join(filter(None, [f"{number}: {caller} calls {callee}", edge.how.value]))
    fields = ("chain", chain), ("depth", step), ("caller", caller), ("callee", callee), ("how", edge.how.name.lower())
    return files.place(edge.site)._replace(label=f"({label})", fields=fields)
