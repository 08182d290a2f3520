"""The operations that answer with the server's locations."""

from dsh_lsp import Locations
from dsh_lsp.model.requests import Definition, TypeDefinition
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
    return await listed(job, target, result)


async def type_definition(job: Job) -> Listing:
    target = await locate(job)
    result = await job.ask(TypeDefinition(target.source, target.position))
    if target.word and not result.locations:
        job.notes.append(f'the type of "{target.word}" is built in, has no name, or is not known; hover shows which')
    return await listed(job, target, result)


async def listed(job: Job, target: Target, result: Locations) -> Listing:
    if not target.word and not result.locations:
        job.notes.append(explain_miss(target))
    return job.listing(await places_of(result.locations, job.namer))
