"""`findReferences`: the server's answer, and an account of every other place where the name is written."""

from collections.abc import Sequence

from dsh_lsp.kit.threads import are_many, in_thread, sized
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence, by_document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.jobs.possible import note_the_rest, possible_places
from dsh_tool_lsp.jobs.references.fields import is_a_field
from dsh_tool_lsp.jobs.references.writers import rows_of_a_field
from dsh_tool_lsp.meaning.account.verdicts import Linked, Possible
from dsh_tool_lsp.meaning.targets.locate import locate
from dsh_tool_lsp.meaning.targets.target import explain_miss
from dsh_tool_lsp.meaning.uses import KIN_LABELS, Uses, find_uses
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order

_FEW = 10


async def references(job: Job) -> Listing:
    if job.arguments.is_about_a_file:
        from dsh_tool_lsp.jobs.references.importers import importers  # few calls need it

        return await importers(job)
    target = await locate(job, job.arguments)
    uses = await find_uses(job, target, only_lists=True)

    def ordered() -> list[Place]:
        places = {each[:3]: each for each in (*map(job.files.place, uses.located), *map(job.files.place, uses.found))}
        kin = (_labelled(job.files, uses, each) for each in uses.account.verdicts if uses.kin_at(each))
        return in_order((places | {each[:3]: each for each in kin}).values(), job.files.is_ignored)

    places = await sized(ordered, large=are_many(uses.located, uses.found))
    if job.arguments.writes or is_a_field(uses.account.subject):
        places, possible = await rows_of_a_field(job, uses, places)
    else:
        possible = await possible_places(job, uses.possible, uses.tier)
    if not target.word and (not places or job.arguments.mentions):
        job.remarks.note(explain_miss(target))
    elif job.arguments.mentions:
        places += await _mentions(job.files, job.index, uses, [*places, *possible])
    elif not job.arguments.writes:
        note_the_rest(
            job.remarks, job.terms, job.arguments, uses, has_uses=await _has_uses(job.index, job.budget, uses)
        )
    listing = job.listing(places, possible)
    listing.more_fields["counts"] = uses.counts
    return listing


def _labelled(files: Files, uses: Uses, place: Occurrence) -> Place:
    kin = uses.kin_at(place)
    label = f"({kin})" if place.role.declaration else f"({KIN_LABELS[kin]})"
    return files.place(place)._replace(label=label, fields=(("kin", kin),))


async def _has_uses(index: Index, budget: Budget, uses: Uses) -> bool:
    """Whether anything is listed but declarations. The files that cost least to parse are looked at first."""
    account = uses.account
    is_all_listed = all(isinstance(each, Linked | Possible) for each in account.verdicts.values())
    has_found_one = any(not each.role.declaration for each in uses.found[:_FEW])
    if is_all_listed or has_found_one or account.unnamed or len(account.linked) > _FEW:
        return True
    allowed, linked = budget.half(), by_document(account.linked)
    for document in sorted(linked, key=lambda each: (not each.finds_roles_quickly, len(each.text))):
        roles = await index.roles(linked[document], allowed)
        if any(role.sound and not role.declaration for role in roles.values()):
            return True
    return False


async def _mentions(files: Files, index: Index, uses: Uses, listed: Sequence[Place]) -> list[Place]:
    """Every whole-word match that is not listed: those in text, and those that were ruled out."""
    subject = uses.account.subject
    matches = (await index.places(subject.name, subject.language, text_matters=True)).items
    # A server's location may begin at the name's sigil, as in `#total` and `'a`.
    known = {(place.file, place.line, place.character + shift) for place in listed for shift in (0, 1)}

    def unlinked(_: object) -> list[Place]:
        places = (files.place(each)._replace(text_match=True) for each in matches)
        return in_order(place for place in places if place[:3] not in known)

    return await in_thread(unlinked)
