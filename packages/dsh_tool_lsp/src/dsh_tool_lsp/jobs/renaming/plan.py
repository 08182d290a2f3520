"""A rename as it is planned: who gets the name, where it is written, and the change that this makes."""

import asyncio
import os
from collections.abc import Collection, Mapping, Sequence

from attrs import evolve, frozen

from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence, by_document
from dsh_tool_lsp.jobs.offer import can_be_patched
from dsh_tool_lsp.jobs.renaming.conflicts import Conflicts
from dsh_tool_lsp.jobs.renaming.examples import places_in_examples
from dsh_tool_lsp.jobs.renaming.places import Places, edit_at, renamed_places
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.family import Family, family_of_symbol
from dsh_tool_lsp.states.change import Change


@frozen
class Plan:
    name: str
    family: Family
    places: Places
    moves: Mapping[str, str]
    linked: Sequence[Declaration]
    """The declarations that go along, though no class makes them kin."""
    added: frozenset[Occurrence] = frozenset()
    """What goes into the patch beside the sure places."""

    @property
    def own(self) -> Declaration:
        return self.family.members[0]

    def with_places(self, more: Collection[Occurrence]) -> "Plan":
        return evolve(self, added=self.added.union(more))

    def chosen(self, files: Files) -> set[Occurrence]:
        """Those that the patch rewrites. It blocks."""
        return {each for each in self.places.sure | self.added if can_be_patched(files, each)}

    def left(self, files: Files) -> dict[Occurrence, Possible]:
        """The possible uses, and the sure ones that no patch can reach. It blocks."""
        chosen = self.chosen(files)
        unpatched = dict.fromkeys(self.places.sure - chosen, Possible(Reason.UNPATCHED))
        return {place: why for place, why in self.places.possible.items() if place not in chosen} | unpatched

    def change(self, files: Files) -> Change:
        """It blocks."""
        edited = {
            document.path: [edit_at(files, each, self.places, self.own, self.name) for each in some]
            for document, some in by_document(self.chosen(files)).items()
        }
        return Change(edited, moved=self.moves)


async def draw_up(inquiry: Inquiry, own: Declaration, name: str, linked: Sequence[Declaration] = ()) -> Plan:
    """It refuses what the declarations alone show to be wrong."""
    language = inquiry.files.language_of(own)
    kinship = inquiry.kinship(language, inquiry.budget.half())
    while True:  # a member that the server renames too has a family of its own, and so on
        family = await family_of_symbol(inquiry.files, own, kinship, linked)
        if not language.inheritance.implicit_interfaces:
            _refuse_what_a_library_dictates(family)
        places = await renamed_places(inquiry, family, name)
        roles = await inquiry.index.roles(places.sure if own.is_member else (), inquiry.budget.half())
        members = (role.declaration for role in roles.values() if role.declaration and role.declaration.is_member)
        more = [each for each in members if each.owner and each.owner.name and each not in (*family.members, *linked)]
        more = [each for each in more if each.name == own.name and inquiry.files.is_own(each.path)]
        if not more or own.sort is Sort.TYPE:
            break
        linked = [*linked, *sorted(more)]
    _refuse_what_leaves_its_declaration(inquiry.files, own, places)
    _refuse_shared_imports(inquiry.files, own, places)
    if places.servers_refusal:
        _refuse_what_a_library_dictates(family)
    plan = Plan(name, family, places, await _moves(inquiry.files, family, name), linked)
    await conflicts_of(inquiry, plan).refuse(inquiry.kinship(language, inquiry.budget.half()))
    if not language.new_names.is_hidden_from_libraries(name):  # else it can have no example
        places.sure.update(await places_in_examples(inquiry.files, family.members))
    return plan


def conflicts_of(inquiry: Inquiry, plan: Plan) -> Conflicts:
    return Conflicts(inquiry.files, inquiry.index, inquiry.budget, plan.name, plan.family.members, plan.places.sure)


def libraries_of(family: Family) -> str:
    return some_of(list(dict.fromkeys(each.qualified for each in family.of_libraries)))


def _refuse_what_a_library_dictates(family: Family) -> None:
    if family.of_libraries:
        own = family.members[0].qualified
        raise invalid(f"{own} overrides or implements {libraries_of(family)} of a library, which dictates the name")


def _refuse_what_leaves_its_declaration(files: Files, own: Declaration, places: Places) -> None:
    """A field that Go embeds is named by its type, which may be a library's."""
    if files.occurrence_of(own) not in places.sure:
        raise invalid(f"{own.qualified} takes its name from a library's declaration, which dictates the name")


def _refuse_shared_imports(files: Files, own: Declaration, places: Places) -> None:
    for place in (each for each, why in places.possible.items() if why.reason is Reason.NAMESAKE):
        cause = f"one import brings in both, as at {files.place(place)}, and would have to be split"
        raise invalid(f'a function and a type share the name "{own.name}"; {cause}')


async def _moves(files: Files, family: Family, name: str) -> dict[str, str]:
    listed, moves = await files.all(), dict[str, str]()
    for each in family.members:
        if each.sort in (Sort.TYPE, Sort.NAMESPACE):
            sight = await asyncio.to_thread(files.sight_of, each)
            moves |= files.language_of(each).new_names.moves(sight, name, listed)
    for old, new in moves.items():
        if os.path.lexists(new) and not os.path.samefile(old, new):
            raise invalid(f'"{name}" collides with the file {files.name_of(new)}')
    return moves
