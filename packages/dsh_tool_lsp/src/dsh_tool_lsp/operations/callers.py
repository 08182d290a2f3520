"""`incomingCalls`. A server's call hierarchy misses what its references miss, and more, so both are asked."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from attrs import evolve

from dsh_lsp import Call, Location, LspError, Position, Range
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.routing import language_of
from dsh_lsp.kit.text import counted, find_word, word_at
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.model.requests import Definition, IncomingCalls
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.scan import Occurrence, learn_roles
from dsh_tool_lsp.operations.references import find_uses, possible_places
from dsh_tool_lsp.operations.target import Target, explain_miss, locate
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order
from dsh_tool_lsp.symbols.declared import Declared, Document
from dsh_tool_lsp.symbols.search import outline_of
from dsh_tool_lsp.syntax.grammars import grammar_of

_MODULE = "<module>"


async def callers(job: Job) -> Listing:
    target = await locate(job)
    source = target.source
    feed = await job.feed(source.workspace)
    try:
        calls: Sequence[Call] | None = (await job.ask(IncomingCalls(source, target.position))).calls
    except LspError as error:
        if not job.can_derive(source, error):
            raise
        calls = None
        job.notes.append(
            "the server has no call hierarchy, so this is derived from references, symbols and definitions"
        )
    uses = await find_uses(job, target, feed)
    if not target.word and not uses.located:
        job.notes.append(explain_miss(target))
    sites = _Sites(job, target)
    references = [*uses.located, *map(_location, uses.found)]
    await in_thread(lambda check: sites.gather(calls or (), references, check))
    if calls is None and grammar_of(source.language_id, str(source.path)) is None:
        await sites.name_by_outlines((await job.ask(Definition(source, target.position))).locations)
    if sites.others:
        job.notes.append(
            f"{counted(len(sites.others), 'more use')} may pass it on to be called elsewhere; findReferences lists all"
        )
    await learn_roles(uses.possible)
    possible = {
        each: why
        for each, why in uses.possible.items()
        if each.role.called or not (each.role.sound or each.role.declares)
    }
    return job.listing(sites.places(), await possible_places(job, target.name, possible))


def _location(occurrence: Occurrence) -> Location:
    at = occurrence.position
    return Location(Path(occurrence.file.path).as_uri(), Range(at, evolve(at, character=at.character + 1)))


class _Sites:
    def __init__(self, job: Job, target: Target) -> None:
        self.others: set[tuple[str, Position]] = set()
        """References that are not calls."""
        self._job, self._target = job, target
        self._callers: dict[tuple[str, Position], str] = {}
        self._unread: set[tuple[str, Position]] = set()

    def gather(self, calls: Iterable[Call], references: Iterable[Location], check: Check) -> None:
        by_file: dict[str, list[tuple[Location, Call | None]]] = {}
        for site, call in (
            *((at, each) for each in calls for at in each.sites),
            *((each, None) for each in references),
        ):
            if path := self._job.namer.path_of(site.uri):
                by_file.setdefault(path, []).append((site, call))
        source = self._target.source
        for path, sites in by_file.items():
            check()
            language = language_of(self._job.server_of(source), path) or source.language_id
            document = Document(self._job, path, peek(path) or "", language)
            for site, call in sites:
                self._add(document, site, call)
        self.others -= self._callers.keys()

    def _add(self, document: Document, site: Location, call: Call | None) -> None:
        start, end = document.grid.offset(site.range.start), document.grid.offset(site.range.end)
        start += next(find_word(document.text[start:end], self._target.name or " "), 0)
        name = word_at(document.text[start : start + 200], 0)
        role, spot = document.role(start, start + max(len(name), 1)), (document.path, document.grid.position(start))
        if document.tree is None:
            if call:
                self._callers[spot] = _MODULE if call.symbol.kind in ("file", "module") else call.symbol.name
            else:
                self._unread.add(spot)
        elif role.called or (call and not role.imported and not role.declares):
            self._callers[spot] = ".".join(role.containers) or _MODULE
        elif not (role.declares or role.imported or role.text or role.as_type):
            self.others.add(spot)

    async def name_by_outlines(self, definitions: Iterable[Location]) -> None:
        """With no syntax to go by, every reference but the declaration counts as a call."""
        job, outlines = self._job, dict[str, list[Declared]]()
        declarations = {(job.namer.path_of(each.uri), each.range.start) for each in definitions}
        for path, at in self._unread - declarations:
            if path not in outlines and job.namer.of_path(path).inside:
                outlines[path] = await outline_of(job, job.lsp.read(path, workspace=job.root))
            around = [each for each in outlines.get(path, ()) if each.lines[0] <= at.line <= each.lines[1]]
            if all(each.position != at for each in around):
                self._callers[path, at] = around[-1].qualified if around else _MODULE

    def places(self) -> list[Place]:
        return in_order(
            Place(
                self._job.namer.of_path(path),
                at.line + 1,
                at.character + 1,
                label=f"(in {name[:200]})",
                fields=(("caller", name),),
            )
            for (path, at), name in self._callers.items()
        )
