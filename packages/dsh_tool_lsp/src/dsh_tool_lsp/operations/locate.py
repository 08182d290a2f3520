"""The operations that answer with the server's locations."""

from dsh_lsp import Locations
from dsh_lsp.model.requests import Definition, Implementation
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.operations.misses import check_imports, explain_nothing
from dsh_tool_lsp.operations.target import Target, explain_miss, locate
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import places_of


async def definition(job: Job) -> Listing:
    target = await locate(job)
    result = await job.ask(Definition(target.source, target.position))
    if result.locations:
        await check_imports(job, target, result.locations)
    elif target.word:
        await explain_nothing(job, target)
    return await _listed(job, target, result)


async def implementation(job: Job) -> Listing:
    target = await locate(job)
    await job.feed(target.source.workspace)  # so that its pages can be kept
    return await _listed(job, target, await job.ask(Implementation(target.source, target.position)))


async def _listed(job: Job, target: Target, result: Locations) -> Listing:
    if not target.word and not result.locations:
        job.notes.append(explain_miss(target))
    return job.listing(await places_of(result.locations, job.namer))
