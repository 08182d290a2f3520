"""`goToDefinition` and `goToTypeDefinition`."""

from collections.abc import Sequence

from dsh_lsp import ErrorCode, Location, LspError, Position, Range
from dsh_lsp.kit.threads import are_many, in_thread, sized
from dsh_lsp.model.requests import Definition, TypeDefinition
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.servers import Servers
from dsh_tool_lsp.meaning.targets.declared import namesakes_in_class
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.misses import check_imports, explain_nothing
from dsh_tool_lsp.meaning.targets.target import Target, explain_miss, occurrence_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order

_SEARCH_SECONDS = 2


async def definition(job: Job) -> Listing:
    target = await locate(job, job.arguments)
    try:
        locations = await _by_the_server(job.files, job.servers, target)
    except LspError as error:
        if error.code is not ErrorCode.TIMEOUT or job.budget.seconds_left < _SEARCH_SECONDS:
            raise
        declared = await _by_name(job, target)
        if not declared:
            raise
        job.remarks.warn(f"this is not the server's definition, only what is declared by that name: {cause_of(error)}")
        return job.listing(in_order(declared))
    if len(locations) == 1 and locations[0].range.end == Position(0, 0):
        top = locations[0]
        places = await in_thread(lambda _: namesakes_in_class(job.files, top, target.name))
        locations = [Location(top.uri, Range(each.position, each.position)) for each in places] or locations
    if locations:
        await check_imports(job, target, locations)
    elif target.word:
        await explain_nothing(job, target)
    return await _listed(job, target, locations)


async def _by_the_server(files: Files, servers: Servers, target: Target) -> list[Location]:
    async def definitions_at(each: Target) -> Sequence[Location]:
        return (await servers.ask(Definition(each.source, each.position), has_own_answer=bool(each.word))).locations

    locations = list(await definitions_at(target))
    if target.others and files.of_source(target.source).language.names.overloads:
        for other in target.others:
            if not any(each.range.start == other.position for each in locations):
                locations += await definitions_at(other)
    return locations


async def _by_name(job: Job, target: Target) -> list[Place]:
    """The declarations of a target's name: a local one, else its own, else those under the word before it, else all."""
    place = await occurrence_of(job.files, job.index, job.budget, target)
    if place is None:
        return []
    if local := await in_thread(lambda _: place.local_declaration()):
        return [job.files.place(local)]
    own = place.role.declaration
    qualifier = "".join(own.containers[-1:]) if own else place.receiver
    writers = (await job.index.writers([place.name], place.document.language)).items
    near_first = await in_thread(lambda _: sorted(writers, key=lambda each: _distance(each, place, qualifier)))
    declared = (await job.index.declared_in(near_first, place.name, job.budget.half(at_most=_SEARCH_SECONDS))).items
    declared = [each for each in declared if each.scope is None]
    likeliest = (
        [each for each in declared if own and each.identity == own.identity],
        [each for each in declared if each.containers[-1:] == (place.receiver,)],
    )
    return list(map(job.files.place, next(filter(None, likeliest), declared)))


def _distance(document: Document, place: Occurrence, qualifier: str) -> tuple[bool, bool]:
    return document is not place.document, not (qualifier and document.may_declare(qualifier))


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
