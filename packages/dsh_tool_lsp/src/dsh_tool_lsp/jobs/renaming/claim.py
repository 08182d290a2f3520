"""What a rename must prove: which names are to keep their meaning, and which files to have no new error."""

from collections.abc import Collection

from attrs import evolve

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Role, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.renaming.examples import places_in_examples
from dsh_tool_lsp.jobs.renaming.plan import Plan
from dsh_tool_lsp.meaning.account.known import PlaceFacts, Subject
from dsh_tool_lsp.meaning.account.rules import rule_against
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.proof.proof import Claim

_MAX_FURTHER_FILES = 30
"""Of each kind that is checked though the patch leaves it alone."""


async def claim_of(inquiry: Inquiry, plan: Plan) -> Claim:
    """In a file that the patch leaves alone, a name is passed over if its syntax cannot mean the symbol."""
    files, own = inquiry.files, plan.own
    language, change = files.language_of(own), await in_thread(lambda _: plan.change(files))
    if not language.new_names.files_are_modules:  # some servers cannot be shown a file that is not on disk
        change = evolve(change, moved={})
    chosen, left = await in_thread(lambda _: (plan.chosen(files), plan.left(files)))
    if own.scope and own.sort is not Sort.PARAMETER:
        documents = sorted({each.document for each in chosen}, key=lambda each: each.path)
    else:
        documents = list((await inquiry.index.writers([own.name, plan.name], language)).items)

    def written(_: object) -> list[Occurrence]:
        places = (place for each in documents for name in (own.name, plan.name) for place in each.occurrences(name))
        return [each for each in dict.fromkeys([*chosen, *places]) if can_be_patched(files, each)]

    places = await in_thread(written)
    roles = await inquiry.index.roles(places, inquiry.budget.half())
    subject = Subject(own.name, language, tuple(plan.family.members))

    def may_shift(place: Occurrence) -> bool:
        role = roles[place]
        if not _is_code(role) or (own.scope and _is_far_from_a_local(plan, place, role)):
            return False
        return place.path in change.edited or not rule_against(subject, PlaceFacts(place, role=role))

    names = await in_thread(lambda _: list(filter(may_shift, places)))
    doubtful = await in_thread(lambda _: _with_possible_uses(files, left))
    meeting = await _where_shapes_meet(files, inquiry.index, plan)
    examples = [each.document for each in await places_in_examples(files, plan.family.members)]
    further = [*doubtful[:_MAX_FURTHER_FILES], *meeting[:_MAX_FURTHER_FILES], *examples]
    return Claim(change, names, further, is_a_rename=True)


def _is_code(role: Role) -> bool:
    return not role.reserved and (not role.text or role.embedded)


def _is_far_from_a_local(plan: Plan, place: Occurrence, role: Role) -> bool:
    """A short name may stand a thousand times in a file, and few of those in one function."""
    scopes = ((each.path, each.scope or (0, 0)) for each in plan.family.members)
    is_inside = any(path == place.path and start <= place.start < end for path, (start, end) in scopes)
    is_an_argument = role.keyword and plan.own.sort is Sort.PARAMETER
    return not (is_inside or is_an_argument or place in plan.places.sure or place in plan.added)


def _with_possible_uses(files: Files, left: Collection[Occurrence]) -> list[Document]:
    """Without those in which no patch could mend an error. It blocks."""
    in_code = (each for each in left if (_is_code(each.role) or each.role.key) and can_be_patched(files, each))
    return sorted({each.document for each in in_code}, key=lambda each: each.path)


async def _where_shapes_meet(files: Files, index: Index, plan: Plan) -> list[Document]:
    """A type may have to fit another by the names of its members, in a file that writes no such name.

    That takes a member which keeps the old name. The files that name both types come first.
    """
    language, others = files.language_of(plan.own), [*plan.places.of_others, *plan.places.possible]
    declared = await in_thread(lambda _: [each.role.declaration for each in others if plan.own.is_member])
    namesakes = [each for each in declared if each and each.is_member]
    is_structural = language.inheritance.implicit_interfaces or any(
        each.owner and "structural" in each.owner.marks for each in (*plan.family.members, *namesakes)
    )
    ours = {each.containers[-1] for each in plan.family.members if each.containers}
    if not (is_structural and ours and (namesakes or plan.family.of_libraries)):
        return []
    theirs = {each.containers[-1] for each in namesakes if each.containers}
    documents = (await index.writers(ours, language)).items
    return await in_thread(lambda _: sorted(documents, key=lambda each: not any(map(each.occurrences, theirs))))
