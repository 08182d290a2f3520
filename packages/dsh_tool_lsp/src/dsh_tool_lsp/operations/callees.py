"""`outgoingCalls`. The calls that the syntax shows are checked against the server's, so none is left out in silence."""

import re
from collections.abc import Sequence
from contextlib import suppress

from dsh_lsp import Call, Location, LspError, Position, Source
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import counted, find_word, word_at
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import Definition, OutgoingCalls
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.resolve import Resolver
from dsh_tool_lsp.operations.misses import explain_nothing
from dsh_tool_lsp.operations.target import Target, explain_miss, locate
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order
from dsh_tool_lsp.symbols.declared import Document
from dsh_tool_lsp.symbols.search import outline_of

_NAME, _CALL = re.compile(r"[^\W\d][\w$]*"), re.compile(r"[^\W\d][\w$]*(?=\()")
_SECONDS = 20


async def callees(job: Job) -> Listing:
    target = await locate(job)
    body = await _body(job, target)
    source, position = body[:2] if body else (target.source, target.position)
    try:
        calls: Sequence[Call] | None = (await job.ask(OutgoingCalls(source, position))).calls
    except LspError as error:
        if not job.can_derive(source, error):
            raise
        calls = None
        job.notes.append(
            "the server has no outgoing calls, so this is derived from the definitions of the calls written"
        )
    found, unknown = [call.symbol.location for call in calls or ()], list[Place]()
    if body:
        known = [site.range for call in calls or () for site in call.sites]
        sites = [
            at
            for at in body[2]
            if not any(
                span.start.line == at.line and span.start.character <= at.character < span.end.character
                for span in known
            )
        ]
        definitions = await Resolver(job, job.server_of(source), source.workspace, _SECONDS).definitions(
            [(source, sites)] if sites else []
        )
        file = job.namer.of_path(str(source.path))
        unknown = [
            Place(file, at.line + 1, at.character + 1)
            for at, places in zip(sites, definitions, strict=True)
            if not places
        ]
        more = [place for places in definitions for place in (places or ())[:1]]
        found += await in_thread(
            lambda _: [each for each in more if _is_callable(job, source, each, derived=calls is None)]
        )
    elif not found:
        await _explain(job, target)
    if unknown:
        job.warnings.append(
            f"the server cannot tell what {counted(len(unknown), 'more call')} here would reach; see the possible uses"
        )
    return job.listing(await in_thread(lambda _: in_order(_on_name(job, each, calls or ()) for each in found)), unknown)


async def _explain(job: Job, target: Target) -> None:
    if not target.word:
        job.notes.append(explain_miss(target))
    elif (await job.ask(Definition(target.source, target.position))).locations:
        job.notes.append(f'"{target.word}" is no function with a body in the workspace')
    else:
        await explain_nothing(job, target)


async def _body(job: Job, target: Target) -> tuple[Source, Position, list[Position]] | None:
    """The function's file, its name there, and the calls that are written in it."""
    own = await _calls_in(job, target.source, target.position)
    if own and own[2]:
        return own
    for location in (await job.ask(Definition(target.source, target.position))).locations:  # from a use or a prototype
        path = job.namer.path_of(location.uri)
        if path and job.namer.of_path(path).inside and job.lsp.server_for(path):
            other = await _calls_in(job, job.lsp.read(path, workspace=job.root), location.range.start)
            if other and (other[2] or not own):
                own = other
    return own


async def _calls_in(job: Job, source: Source, at: Position) -> tuple[Source, Position, list[Position]] | None:
    document = await in_thread(lambda _: Document(job, str(source.path), source.text, source.language_id))
    start = document.grid.offset(at)
    role = document.role(start, start + 1)
    lines = role.lines if role.declares in ("function", "variable") else None
    if document.tree is None:
        with suppress(LspError):
            lines = next((each.lines for each in await outline_of(job, source) if each.position.line == at.line), None)
    if lines is None:
        return None
    end = document.grid.span(lines[1])[1]

    def written() -> list[Position]:
        names = (_NAME if document.tree else _CALL).finditer(
            document.text, start + len(word_at(document.text[start : start + 200], 0)), end
        )
        roles = ((match.start(), document.role(*match.span())) for match in names)
        return [
            document.grid.position(offset)
            for offset, role in roles
            if not document.tree or (role.called and not role.reserved)
        ]

    return source, at, await in_thread(lambda _: written())


def _is_callable(job: Job, source: Source, location: Location, *, derived: bool) -> bool:
    """A conversion, a macro of a library and a parameter are written as calls too, and a server leaves those out."""
    path = job.namer.path_of(location.uri)
    if path is None or not job.namer.of_path(path).inside:
        return derived
    document = Document(job, path, peek(path) or "", source.language_id)
    start = document.grid.offset(location.range.start)
    role = document.role(start, start + 1)
    return role.declares == "function" or (derived and not role.is_local)


def _on_name(job: Job, location: Location, calls: Sequence[Call]) -> Place:
    """Some servers give the whole declaration where they should give its name."""
    place, span = job.namer.place(location), location.range
    name = next((call.symbol.name for call in calls if call.symbol.location is location), "").partition("(")[0].strip()
    if not (name and place.file.path) or (
        span.start.line == span.end.line and span.end.character - span.start.character <= len(name)
    ):
        return place
    grid = Grid(peek(place.file.path) or "")
    start = grid.offset(span.start)
    at = grid.position(start + next(find_word(grid.text[start : grid.offset(span.end)], name), 0))
    return place._replace(line=at.line + 1, character=at.character + 1)
