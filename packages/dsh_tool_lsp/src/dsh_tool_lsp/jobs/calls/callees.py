"""`outgoingCalls`. Every call that is written in the body is resolved, or possible."""

from collections.abc import Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.calls.chains import chains
from dsh_tool_lsp.jobs.calls.levels import Neighbours, by_levels
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.account.relations import as_possible
from dsh_tool_lsp.meaning.account.verdicts import Possible
from dsh_tool_lsp.meaning.calls.callees import Callee, callees_by_the_server, callees_of
from dsh_tool_lsp.meaning.targets.declared import meant_by
from dsh_tool_lsp.meaning.targets.target import Target
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order


async def callees(job: Job) -> Listing:
    if job.arguments.to:
        return await chains(job)
    return await by_levels(job, _expand, _label, "too: the server cannot tell what they call")


def _label(place: Place, caller: str) -> Place:
    label = f"{place.label[:-1]}, " if place.label else "("
    return place._replace(label=f"{label}called by {caller[:200]})", fields=(*place.fields, ("caller", caller)))


async def _expand(job: Job, target: Target) -> Neighbours:
    await job.files.feed()
    meant = await meant_by(job, target)
    functions = meant.declarations[:1]
    for other in target.others:
        functions += (await meant_by(job, other)).declarations[:1]
    functions = [each for each in dict.fromkeys(functions) if job.files.is_inside(each.path)]
    sure, possible = list[Callee](), dict[Occurrence, Possible]()
    for function in functions:
        found = await callees_of(job, function)
        sure += found.sure
        possible |= found.possible
        possible |= {job.files.occurrence_of(each.declaration): as_possible(each) for each in found.possible_overrides}
    if not functions:
        sure = [callee for _, callee in await callees_by_the_server(job, target.source, target.position)]
        if not sure and not job.files.of_source(target.source).has_syntax:
            job.remarks.warn("the syntax of this file is not known, so only the server could name its calls")
        elif not sure and (meant.declarations or meant.others):
            job.remarks.note(f'"{target.name}" is no function with a body in the workspace')
    places = await in_thread(lambda _: _places(job.files, sure))
    return Neighbours(places, possible, [each.at for each in sure if isinstance(each.at, Declaration)], functions)


def _places(files: Files, callees: Sequence[Callee]) -> list[Place]:
    """One that is both called and run as an override is shown as called."""
    labelled_first = sorted((_place(files, each) for each in callees), key=lambda each: each.label, reverse=True)
    return in_order({each[:3]: each for each in labelled_first}.values())


def _place(files: Files, callee: Callee) -> Place:
    """One whose source line may not be shown has at least its name."""
    place = files.place(callee.at)
    if callee.overridden:
        name = callee.overridden.qualified
        return place._replace(label=f"(overrides {name[:200]})", fields=(("overrides", name),))
    if files.shows_source(place.file):
        return place
    return place._replace(text=callee.name[:200], fields=(("name", callee.name),))
