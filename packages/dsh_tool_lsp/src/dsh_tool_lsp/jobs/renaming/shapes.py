"""Where types fit by their shape: the members of other types that are one key with the symbol, by way of a value."""

import asyncio
from collections.abc import Collection, Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.jobs.renaming.plan import Plan
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import siblings_of
from dsh_tool_lsp.meaning.unwritten.handover import Handovers

_MAX_NAMESAKES = 30


async def keys_that_meet(inquiry: Inquiry, plan: Plan) -> dict[Occurrence, Possible]:
    """A value of one type is spread or passed into another. If the key is optional there, no checker would miss it."""
    files, language = inquiry.files, inquiry.files.language_of(plan.own)
    ours = [each.owner for each in plan.family.members if each.owner]
    if not (ours and language.inheritance.keys_of_type):
        return {}
    namesakes = await in_thread(lambda _: _namesakes(plan, ours))
    if not namesakes:
        return {}
    budget = inquiry.budget.little()
    handovers, classes = (
        Handovers(files, inquiry.index, inquiry.servers, budget),
        inquiry.kinship(language, budget).classes,
    )
    of_ours = [each for owner in ours for each in await handovers.holders_of(owner, classes)]
    alike = await in_thread(lambda _: [each for each in namesakes if _looks_like_ours(files, each, plan)])
    found = dict.fromkeys(alike, Possible(Reason.KEY))
    for place, owner in list(namesakes.items())[:_MAX_NAMESAKES]:
        meets = _is_a_shape(owner) and await asyncio.to_thread(_has_the_type, files, of_ours, [owner])
        if not meets and any(map(_is_a_shape, ours)):
            meets = await asyncio.to_thread(_has_the_type, files, await handovers.holders_of(owner, classes), ours)
        if meets:
            found[place] = Possible(Reason.KEY)
    return found


def _namesakes(plan: Plan, ours: Sequence[Declaration]) -> dict[Occurrence, Declaration]:
    """Each with its type or its literal. Those in a file with a sure use come first. It blocks."""
    near, found = {each.path for each in plan.places.sure}, {}
    for place in sorted(
        plan.places.of_others - plan.places.sure, key=lambda at: (at.path not in near, at.path, at.start)
    ):
        owner = _owner_of(place)
        if owner and owner.sort in (Sort.TYPE, Sort.BLOCK) and any(map(_is_a_shape, (owner, *ours))):
            found[place] = owner
    return found


def variable_with_key(place: Occurrence) -> Declaration | None:
    """`options`, for the `wide` of `const options = { wide: true }`. It blocks."""
    literal = _owner_of(place)
    holder = literal.parent if literal and literal.sort is Sort.BLOCK and not literal.name else None
    return holder if holder and holder.sort is Sort.VARIABLE else None


def _owner_of(place: Occurrence) -> Declaration | None:
    role = place.role
    return role.declaration.owner if role.declaration else role.inside if role.shorthand else None


def _looks_like_ours(files: Files, place: Occurrence, plan: Plan) -> bool:
    """A literal with no type has another of our keys too. Wherever it goes, no checker misses an optional one."""
    literal = _owner_of(place)
    if not (literal and variable_with_key(place)) or place.role.in_typed_literal:
        return False
    keys = (each for name in siblings_of(files, plan.own) for each in place.document.occurrences(name))
    return "optional" in plan.own.marks and any(
        _owner_of(each) == literal for each in keys if literal.holds(each.path, each.start)
    )


def _is_a_shape(owner: Declaration) -> bool:
    return "structural" in owner.marks


def _has_the_type(files: Files, holders: Collection[Declaration], types: Collection[Declaration]) -> bool:
    """Whether one of them is declared with one of some types: by its name, or written out. It blocks."""
    names = {each.name for each in types}
    for holder in holders:
        is_written_out = any(not each.name and holder.holds(each.path, each.offset) for each in types)
        head = files.document(holder.path).head_of(holder)
        written = head.text if head.has_body else files.text_of(holder)
        if is_written_out or not names.isdisjoint(words_in(written)):
            return True
    return False
