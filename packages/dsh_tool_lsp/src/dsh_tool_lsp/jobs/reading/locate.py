"""`goToDefinition` and `goToTypeDefinition`."""

from collections.abc import Sequence

from dsh_lsp import Location, Position, Range
from dsh_lsp.kit.threads import are_many, in_thread, sized
from dsh_lsp.model.requests import Definition, TypeDefinition
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.targets.declared import namesakes_in_class
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.misses import check_imports, explain_nothing
from dsh_tool_lsp.meaning.targets.target import Target, explain_miss
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order


async def definition(job: Job) -> Listing:
    target = await locate(job, job.arguments)
    locations = list((await job.servers.ask(Definition(target.source, target.position))).locations)
    if target.others and job.files.of_source(target.source).language.names.overloads:
        for other in target.others:
            if not any(each.range.start == other.position for each in locations):
                found = await job.servers.ask(Definition(other.source, other.position))
                locations += found.locations
    if len(locations) == 1 and locations[0].range.end == Position(0, 0):
        top = locations[0]
        places = await in_thread(lambda _: namesakes_in_class(job.files, top, target.name))
        locations = [Location(top.uri, Range(each.position, each.position)) for each in places] or locations
    if locations:
        await check_imports(job, target, locations)
    elif target.word:
        await explain_nothing(job, target)
    return await _listed(job, target, locations)


async def type_definition(job: Job) -> Listing:
    target = await locate(job, job.arguments)
    result = await job.servers.ask(TypeDefinition(target.source, target.position))
    if target.word and not result.locations:
        job.remarks.note(f'the type of "{target.word}" is built in, has no name, or is not known; hover shows which')
    return await _listed(job, target, result.locations)


async def _listed(job: Job, target: Target, locations: Sequence[Location]) -> Listing:
    if not target.word and not locations:
        job.remarks.note(explain_miss(target))
    if job.wants_data and 0 < len(locations) <= job.options.max_locations:
        return job.listing(await in_thread(lambda _: in_order(_with_lines(job.files, each) for each in locations)))
    return job.listing(await sized(lambda: in_order(map(job.files.place, locations)), large=are_many(locations)))


def _with_lines(files: Files, location: Location) -> Place:
    place = files.place(location)
    if not place.file.path or not files.language(place.file.path).syntax.grammar:
        return place
    name = files.name_at(location) if files.shows_source(place.file) else None
    if name is None or name.role.declaration is None:
        return place
    first, last = name.role.declaration.lines
    return place._replace(fields=(("start_line", first + 1), ("end_line", last + 1)))
