"""`goToImplementation`: the server's answer, checked against the classes in the text."""

from collections.abc import Sequence

from dsh_lsp import Location
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.requests import Implementation
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import possible_places
from dsh_tool_lsp.jobs.references.relatives import ADVICE, where_written
from dsh_tool_lsp.meaning.account.relations import as_possible
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.kin import Kin, Tie
from dsh_tool_lsp.meaning.targets.declared import meant_by
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.target import Target, explain_miss
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import in_order


async def implementation(job: Job) -> Listing:
    target = await locate(job, job.arguments)
    await job.files.feed()
    located = await _of_the_server(job, target)
    if not target.word and not located:
        job.remarks.note(explain_miss(target))
    below: list[Kin] = []
    if target.word and job.files.of_source(target.source).has_syntax:
        with job.remarks.optional("the classes in the text were not checked"):
            own = next(iter((await meant_by(job, target)).declarations), None)
            if own and (own.sort is Sort.TYPE or own.is_member):
                below = await _in_the_text(job, own, by_the_server=located is not None)
    missed = await in_thread(lambda _: _missed(job.files, below, located or ()))
    places = [*map(job.files.place, located or ()), *(job.files.place(at) for at, each in missed.items() if each.sure)]
    possible = {place: as_possible(each) for place, each in missed.items() if not each.sure}
    return job.listing(in_order(places, job.files.is_ignored), await possible_places(job, possible, advice=ADVICE))


async def _of_the_server(inquiry: Inquiry, target: Target) -> Sequence[Location] | None:
    """None if the server gives none, and the text must do."""
    document = inquiry.files.of_source(target.source)
    request = Implementation(target.source, target.position)
    if not document.has_syntax or document.language.inheritance.implicit_interfaces:
        return (await inquiry.servers.ask(request)).locations
    derived = "the server has no goToImplementation, so this is derived from the classes in the text"
    with inquiry.remarks.optional("this is derived from the classes in the text alone", if_unsupported=derived):
        return (await inquiry.servers.ask(request, inquiry.budget.most())).locations
    return None


async def _in_the_text(inquiry: Inquiry, own: Declaration, *, by_the_server: bool) -> list[Kin]:
    """Beside a server's answer, a shape alone is only possible, and counts only for an interface with a method."""
    language = inquiry.files.language_of(own)
    kinship = inquiry.kinship(language, inquiry.budget.most())
    is_interface = own.kind == "interface" or "abstract" in own.marks
    if language.inheritance.implicit_interfaces and not is_interface:
        return []
    family = [each for each in await kinship.family(own) if each.tie is not Tie.ABOVE]
    holder = own.owner or own
    shaped = [each for each in family if each.tie is Tie.SHAPE and "structural" in holder.marks]
    family = [each for each in family if each.tie is not Tie.SHAPE]
    if not by_the_server:
        return [*family, *(each._replace(sure=True) for each in shaped)]
    members = [own] if own.is_member else (await kinship.classes.members([own]))[own]
    return [*family, *shaped] if any(each.sort is Sort.FUNCTION for each in members) else family


def _missed(files: Files, below: Sequence[Kin], located: Sequence[Location]) -> dict[Occurrence, Kin]:
    """Those that the server has not listed, here or at another of their declarations in the same build."""
    if not below:
        return {}
    lines = set(map(files.line_of, located))
    names = filter(None, map(files.name_at, located))
    identities = {each.role.declaration.identity for each in names if each.role.declaration}
    found = {}
    for kin in below:
        place = where_written(files, kin.declaration)
        is_elsewhere = kin.declaration.identity in identities and not kin.declaration.conditional
        if place.line not in lines and not is_elsewhere:
            found[place] = kin
    return found
