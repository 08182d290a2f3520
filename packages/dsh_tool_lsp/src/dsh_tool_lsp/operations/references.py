"""`findReferences`: the server's answer, and an account of every other place where the name is written."""

from collections.abc import Sequence

from dsh_lsp.kit.threads import in_thread, sized
from dsh_tool_lsp.account.search import find_everywhere
from dsh_tool_lsp.account.verdicts import Linked, Possible
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.operations.possible import possible_places, warn_of_unsearched
from dsh_tool_lsp.operations.target import explain_miss, locate
from dsh_tool_lsp.operations.uses import Uses, find_uses, note_the_rest
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Place, in_order

_MANY, _FEW = 500, 10


async def references(job: Job) -> Listing:
    target = await locate(job)
    uses = await find_uses(job, target)

    def ordered() -> list[Place]:
        return in_order([*map(job.files.namer.place, uses.located), *map(job.place, uses.found)], job.files.is_ignored)

    places = await sized(ordered, large=len(uses.located) + len(uses.found) > _MANY)
    if not target.word and (not places or job.arguments.mentions):
        job.remarks.note(explain_miss(target))
    elif job.arguments.mentions:
        places += await _mentions(job, uses, places)
    else:
        note_the_rest(job, uses, has_uses=await _has_uses(job, uses))
    listing = job.listing(places, await possible_places(job, uses.possible, await uses.tier()))
    listing.more_fields["counts"] = uses.counts
    return listing


async def _has_uses(job: Job, uses: Uses) -> bool:
    """Whether anything is listed but declarations."""
    account = uses.account
    is_all_listed = all(isinstance(each, Linked | Possible) for each in account.verdicts.values())
    if is_all_listed or uses.found or account.unnamed or len(account.linked) > _FEW:
        return True
    await learn_roles(account.linked, job.budget.part(0.5))
    return any(each.role.sound and not each.role.declaration for each in account.linked)


async def _mentions(job: Job, uses: Uses, linked: Sequence[Place]) -> list[Place]:
    """Every whole-word match that is not linked: those in text, and those that were ruled out."""
    matches = await find_everywhere(job.files, uses.account.name, uses.account.language)
    warn_of_unsearched(job, lambda path: not job.files.unsearched[path].binary)
    # A server's location may begin at the name's sigil, as in `#total` and `'a`.
    known = {(place.file, place.line, place.character + shift) for place in linked for shift in (0, 1)}

    def unlinked(_: object) -> list[Place]:
        places = (job.place(each)._replace(text_match=True) for each in matches)
        return in_order(place for place in places if place[:3] not in known)

    return await in_thread(unlinked)
