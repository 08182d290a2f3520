"""`goToImplementation`: the server's answer, checked against the classes in the text."""

from collections.abc import Sequence

from dsh_lsp import ErrorCode, Location, LspError
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import DocumentSymbols, Implementation
from dsh_tool_lsp.account.facts import Relation
from dsh_tool_lsp.account.family import family_in_other_builds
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

ADVICE = "too, which could not be ruled out"


async def implementation(job: Job) -> Listing:
    target = await locate(job)
    await job.files.feed()
    located = await servers_implementations(job, target)
    if not target.word and not located:
        job.remarks.note(explain_miss(target))
    relatives: list[Relative] = []
    if target.word and job.files.of_source(target.source).has_syntax:
        with job.remarks.optional("the classes in the text were not checked"):
            own = next(iter((await meant_by(job, target)).declarations), None)
            if own and (own.sort is Sort.TYPE or own.is_member):
                relatives = await _in_the_text(job, target, own, by_the_server=located is not None)
    missed = await in_thread(lambda _: _missed(job, relatives, located or ()))
    places = [*map(job.files.namer.place, located or ()), *(job.place(at) for at, each in missed.items() if each.sure)]
    possible = {place: Possible(each.reason) for place, each in missed.items() if not each.sure}
    return job.listing(in_order(places, job.files.is_ignored), await possible_places(job, possible, advice=ADVICE))


async def _in_the_text(job: Job, target: Target, own: Declaration, *, by_the_server: bool) -> list[Relative]:
    """Beside a server's answer, a shape alone is only possible, and counts only for an interface with a method."""
    lineage = Lineage(job, own)
    if not is_written_in_the_text(job, target):
        found = await in_other_builds(job, lineage, own)
    elif by_the_server:
        members = [own] if own.is_member else await in_thread(lambda _: lineage.hierarchy.members(own))
        found = await lineage.below(by_shape=any(each.sort is Sort.FUNCTION for each in members))
    else:
        below = await lineage.below(by_shape=True)
        found = [each._replace(sure=True) if each.reason is Reason.SHAPE else each for each in below]
    warn_if_cut_short(job, lineage)
    return found


async def in_other_builds(job: Job, lineage: Lineage, own: Declaration) -> list[Relative]:
    """What satisfies an interface on another platform, where interfaces are not named."""
    if own.kind != "interface" and "abstract" not in own.marks:
        return []
    files = job.files
    candidates = {files.occurrence_of(each): each for each in await lineage.of_like_shape() if each != own}
    asked = sorted(candidates, key=lambda each: (each.document.path, each.start))
    relations = await family_in_other_builds(
        files, job.servers, [files.occurrence_of(own)], asked, job.budget.part(0.8)
    )
    through = ".".join(own.containers) if own.is_member else own.qualified
    return [
        Relative(candidates[place], through, relation is Relation.OVERRIDE, Reason.INACTIVE)
        for place, relation in relations.items()
        if relation is not Relation.STRANGER
    ]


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


def _missed(job: Job, relatives: Sequence[Relative], located: Sequence[Location]) -> dict[Occurrence, Relative]:
    """Those that the server has not listed, here or at another of their declarations in the same build."""
    if not relatives:
        return {}
    lines = {(job.files.namer.path_of(each.uri), each.range.start.line) for each in located}
    names = filter(None, map(job.files.name_at, located))
    identities = {each.role.declaration.identity for each in names if each.role.declaration}
    found = {}
    for relative in relatives:
        place = where_written(job, relative.declaration)
        is_elsewhere = relative.declaration.identity in identities and not relative.declaration.conditional
        if (place.document.path, place.position.line) not in lines and not is_elsewhere:
            found[place] = relative
    return found
