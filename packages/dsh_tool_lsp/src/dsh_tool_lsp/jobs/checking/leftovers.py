"""Places that still write a name which the change removed, where a server sees no fault.

It sees none in code for another platform, behind a receiver with no type, or in a template.
"""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from dsh_lsp.kit.text import counted
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.index.resolver import Resolver
from dsh_tool_lsp.code.languages.values import Declaration, Role
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.gather import Allowance, Gathering
from dsh_tool_lsp.meaning.account.known import FormerModule, Origin, PlaceFacts, Relation, Subject
from dsh_tool_lsp.meaning.account.rules import rule_against
from dsh_tool_lsp.meaning.account.subject import qualifiers_of
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.built_output import is_built_from
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.outcomes import Outcome, Seen
from dsh_tool_lsp.meaning.problems.touched import Touched

_MAX_NAMES = 20


async def leftovers(inquiry: Inquiry, touched: Touched, outcomes: Sequence[Outcome]) -> dict[Occurrence, Possible]:
    """Without the lines that have a problem listed, and without what resolves to another symbol."""
    seen = Seen(outcomes)
    told_of_the_import = touched.orphans & {path for path, _ in seen.reported}
    seconds = inquiry.options.possible_uses_ms / 1000
    allowance = Allowance(inquiry.budget.half(at_most=seconds), seconds)
    removed = touched.removed
    if len(removed) > _MAX_NAMES:
        inquiry.remarks.note(f"of {len(removed)} names that were removed, only {_MAX_NAMES} were also searched as text")
    found: dict[Occurrence, Possible] = {}
    for name, declarations in list(removed.items())[:_MAX_NAMES]:
        language, server = inquiry.files.language(declarations[0].path), inquiry.files.server_for(declarations[0].path)
        subject = _subject(inquiry.files, name, declarations, touched)
        written = (await inquiry.index.places(name, language)).items
        places = [each for each in written if inquiry.selection.wants(each.path) and each.line not in seen.reported]
        if not os.path.exists(declarations[0].path):
            places = [each for each in places if each.path not in told_of_the_import]
        places = [each for each in places if not rule_against(subject, PlaceFacts(each))]
        places = await _beyond_the_checks(inquiry.index, places, seen, allowance.budget)
        verdicts = await Gathering(inquiry.files, inquiry.index, inquiry.servers, server, subject, allowance).verdicts(
            places, (), partial(_relations, inquiry.files, declarations, seen)
        )
        found |= {place: verdict for place, verdict in verdicts.items() if isinstance(verdict, Possible)}
    unchecked = [place for place, why in found.items() if why.reason is Reason.UNCHECKED]
    if unchecked:
        names = some_of(list(dict.fromkeys(place.name for place in unchecked)))
        count = counted(len(unchecked), "place")
        inquiry.remarks.warn(
            f"there was no time to look at {count} where {names} is still written; {inquiry.terms.again}"
        )
    return {place: why for place, why in found.items() if why.reason is not Reason.UNCHECKED}


def _subject(files: Files, name: str, declarations: Sequence[Declaration], touched: Touched) -> Subject:
    language, module = files.language(declarations[0].path), FormerModule()
    if not any(each.is_member for each in declarations):
        paths = {each.path for each in declarations if language.modules.needs_import}
        words = Resolver(files, paths).words.union(map(files.module_word, paths))
        importers = {each.path for each in touched.importers}
        module = FormerModule(words, importers, touched.with_their_own.get(name, ()))
    qualifiers = qualifiers_of(files, declarations, (), language)
    return Subject(
        name, language, tuple(declarations), qualifiers=qualifiers, origin=Origin.REMOVED, former_module=module
    )


async def _beyond_the_checks(
    index: Index, places: Sequence[Occurrence], seen: Seen, budget: Budget
) -> list[Occurrence]:
    """Where every receiver has a type, a check has seen all the code that its build takes in."""
    checked = (each for each in places if each.path in seen.answered)
    typed = [each for each in checked if not each.document.language.blind_spots.untyped_receivers]
    roles = await index.roles(typed, budget.half())

    def was_seen(place: Occurrence) -> bool:
        role = roles[place]
        if not role.sound or role.text or role.in_macro or role.in_template:
            return False
        return not (seen.is_inactive(place) if place.path in seen.inactive else role.conditional)

    return [each for each in places if not was_seen(each)]


async def _relations(
    files: Files,
    removed: Sequence[Declaration],
    seen: Seen,
    others: Mapping[Occurrence, Role],
    stand_ins: Collection[Occurrence],
    budget: Budget,
) -> Mapping[Occurrence, Relation]:
    """The declaration is gone, so a name resolves to another, unless it is to what was built from it, or to nothing."""

    def relation_of(other: Occurrence, role: Role) -> Relation:
        here = role.declaration
        if here is None:
            return Relation.DEAD_END if role.imported and other.line not in seen.reported else Relation.STRANGER
        return Relation.BUILT if any(is_built_from(files, here, each) for each in removed) else Relation.STRANGER

    return {other: relation_of(other, role) for other, role in others.items()}
