"""`goToImplementation`: the server's answer, checked against the classes in the text."""

from collections.abc import Sequence

from dsh_lsp import ErrorCode, Location, LspError
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import DocumentSymbols, Implementation
from dsh_tool_lsp.account.verdicts import Possible, Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.operations.declared import meant_by
from dsh_tool_lsp.operations.possible import possible_places
from dsh_tool_lsp.operations.target import Target, explain_miss, locate
from dsh_tool_lsp.remarks import cause_of
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import in_order
from dsh_tool_lsp.source.document import Occurrence
from dsh_tool_lsp.symbols.lineage import Lineage, Relative

ADVICE = "too: the server could not say which class a base's name means"


async def implementation(job: Job) -> Listing:
    target = await locate(job)
    await job.files.feed()
    located = await servers_implementations(job, target)
    if not target.word and not located:
        job.remarks.note(explain_miss(target))
    relatives: list[Relative] = []
    if target.word and is_written_in_the_text(job, target):
        with job.remarks.optional("the classes in the text were not checked"):
            for declaration in (await meant_by(job, target)).declarations[:1]:
                lineage = Lineage(job, declaration)
                if declaration.sort is Sort.TYPE or declaration.is_member:
                    relatives = await lineage.below(by_shape=located is None)
                warn_if_cut_short(job, lineage)
    missed = await in_thread(lambda _: _missed(job, relatives, located or ()))
    places = [*map(job.files.namer.place, located or ()), *(job.place(place) for place, sure in missed.items() if sure)]
    possible = {place: Possible(Reason.KINSHIP) for place, sure in missed.items() if not sure}
    return job.listing(in_order(places, job.files.is_ignored), await possible_places(job, possible, advice=ADVICE))


def is_written_in_the_text(job: Job, target: Target) -> bool:
    """Whether the syntax shows who derives from whom."""
    document = job.files.of_source(target.source)
    return document.has_syntax and not document.language.implicit_interfaces


async def servers_implementations(job: Job, target: Target) -> Sequence[Location] | None:
    """None if the server gives none, and the text must do."""
    can_do_without = is_written_in_the_text(job, target)
    try:
        request = Implementation(target.source, target.position)
        return (await job.servers.ask(request, job.budget.part(0.7 if can_do_without else 1))).locations
    except LspError as error:
        if not can_do_without or not job.servers.offers(job.servers.of(target.source), DocumentSymbols):
            raise
        if error.code is ErrorCode.UNSUPPORTED_OPERATION:
            job.remarks.note("the server has no goToImplementation, so this is derived from the classes in the text")
        else:
            job.remarks.warn(f"this is derived from the classes in the text alone: {cause_of(error)}")
        return None


def warn_if_cut_short(job: Job, lineage: Lineage) -> None:
    if not lineage.complete:
        job.remarks.warn("not every class was looked at in time, so this may be incomplete; call again to go on")


def where_written(job: Job, declaration: Declaration) -> Occurrence:
    """A class with no name is shown at the name of its base."""
    if declaration.name or not declaration.bases:
        return job.files.occurrence_of(declaration)
    base = declaration.bases[0]
    return Occurrence(job.files.document(declaration.path), base.offset, base.offset + len(base.name))


def _missed(job: Job, relatives: Sequence[Relative], located: Sequence[Location]) -> dict[Occurrence, bool]:
    """Those that the server has not listed, here or at another of their declarations, and whether each is sure."""
    if not relatives:
        return {}
    lines = {(job.files.namer.path_of(each.uri), each.range.start.line) for each in located}
    names = filter(None, map(job.files.name_at, located))
    identities = {each.role.declaration.identity for each in names if each.role.declaration}
    found = {}
    for relative in relatives:
        place = where_written(job, relative.declaration)
        if (place.document.path, place.position.line) not in lines and relative.declaration.identity not in identities:
            found[place] = relative.sure
    return found
