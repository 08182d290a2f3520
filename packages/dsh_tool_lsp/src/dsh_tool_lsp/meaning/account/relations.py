"""What the declarations that other places resolve to are to the subject."""

from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from functools import cached_property

from dsh_lsp.kit.threads import are_many, sized
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.known import Relation, Subject
from dsh_tool_lsp.meaning.account.verdicts import Possible, Reason
from dsh_tool_lsp.meaning.built_output import is_built_from
from dsh_tool_lsp.meaning.kinship.interfaces import ties_by_server
from dsh_tool_lsp.meaning.kinship.kin import Kin, Tie
from dsh_tool_lsp.meaning.kinship.kinship import Kinship
from dsh_tool_lsp.meaning.kinship.signatures import are_twins
from dsh_tool_lsp.meaning.servers import Servers

_BY_TIE = {Tie.UNKNOWN: Relation.UNKNOWN, Tie.STRANGER: Relation.STRANGER}
_REASONS = {Tie.MIXED_IN: Reason.MIXED_IN, Tie.SHAPE: Reason.SHAPE}
_ONE_THING = (Relation.TWIN, Relation.BUILT)
_IF_SURE = {Tie.BELOW: Relation.OVERRIDE, Tie.ABOVE: Relation.OVERRIDDEN}


def as_possible(kin: Kin) -> Possible:
    """For one that is not sure."""
    return Possible(_REASONS.get(kin.tie, Reason.KINSHIP))


def relation_of(kin: Kin) -> Relation:
    return _BY_TIE.get(kin.tie) or (_IF_SURE[kin.tie] if kin.sure else Relation.FAMILY)


class Relations:
    """`anchors` are the places that declare the subject, and `linked` all that the server has listed."""

    def __init__(
        self,
        files: Files,
        index: Index,
        servers: Servers,
        subject: Subject,
        anchors: Collection[Occurrence],
        linked: Collection[Occurrence],
        kinship: Kinship,
    ) -> None:
        self._files, self._index, self._servers = files, index, servers
        self._subject, self._kinship = subject, kinship
        self._anchors, self._linked, self._language = anchors, linked, subject.language
        self._declared = [each.role.declaration for each in anchors if each.role.declaration]

    async def of(
        self, others: Mapping[Occurrence, Role], stand_ins: Collection[Occurrence], budget: Budget
    ) -> dict[Occurrence, Relation]:
        """`stand_ins` are imported in the subject's place under some condition."""
        evident = ((place, self._evident(place, role, stand_ins)) for place, role in others.items())
        found = {place: relation for place, relation in evident if relation}
        undecided = {place: role for place, role in others.items() if place not in found}
        if undecided:
            twins = [others[place].declaration for place, relation in found.items() if relation in _ONE_THING]
            found |= await self._by_family(undecided, list(filter(None, twins)), budget)
        return found

    async def of_linked(self, wanted: Container[Occurrence], budget: Budget) -> dict[Occurrence, Relation]:
        """The overrides, and what is overridden, among those of the server's own references that are `wanted`.

        The project's other files are read too, as a header may say `virtual`. A library's may be hundreds, and are not.
        """
        own = [each for each in self._declared if each.is_member and not each.is_constructor]
        places = (each for each in self._linked if each in wanted or self._files.is_own(each.path))
        linked = await self._members_among(places, budget) if own else {}
        others = {each: place for place, each in linked.items() if all(each.identity != mine.identity for mine in own)}
        family = await self._kinship.among_members(own, others) if others else []
        sure = (each for each in family if each.sure and others[each.declaration] in wanted)
        return {others[each.declaration]: relation_of(each) for each in sure}

    def _evident(self, other: Occurrence, role: Role, stand_ins: Collection[Occurrence]) -> Relation | None:
        """None for what only the classes can tell."""
        here = role.declaration
        if other in self._anchors:
            return Relation.SAME
        if other in self._linked:
            if not role.shorthand:
                return Relation.SAME
            if any(each.sort is Sort.FUNCTION for each in self._declared):
                return Relation.ALIAS  # `return { total }` makes a function a member of that name
        if not self._anchors or (role == Role() and other.document.has_syntax):
            return Relation.UNKNOWN
        if other in stand_ins:
            return Relation.TWIN
        if self._is_namesake(other, role):
            return Relation.NAMESAKE
        if role.imported and not here:
            return Relation.DEAD_END
        if role.text == "a comment":  # any method may be what a type in a comment describes
            is_method = any(each.sort is Sort.FUNCTION and (each.is_member or each.scope) for each in self._declared)
            return Relation.FAMILY if is_method else Relation.STRANGER
        if here and (relation := self._between_declarations(here)):
            return relation
        return None if self._may_be_family(role) else Relation.STRANGER

    def _between_declarations(self, here: Declaration) -> Relation | None:
        for own in self._declared:
            if are_twins(own, here, self._language):
                return Relation.TWIN
            if is_built_from(self._files, here, own) or is_built_from(self._files, own, here):
                return Relation.BUILT
            if "injected" in own.marks and here.sort is Sort.PARAMETER and self._language.visibility.injects(own, here):
                return Relation.FIXTURE
            if own.is_constructor and here.sort is Sort.TYPE and own.containers[-1:] == (here.name,):
                return Relation.OWN_CLASS
            if own.sort is Sort.TYPE and here.is_constructor and here.containers == (*own.containers, own.name):
                return Relation.SAME  # to rename a class is to rename its constructors
        return None

    def _is_namesake(self, other: Occurrence, role: Role) -> bool:
        """A function and a type of one module share a name and an import, and the server gives only one."""
        if not self._language.visibility.namesakes_share_imports or other in self._linked:
            return False
        here = role.declaration
        if here is None:
            containers = (*role.inside.containers, role.inside.name) if role.inside else ()
            is_candidate = role.in_macro
        else:
            containers, is_candidate = here.containers, not here.is_member and not here.scope
        homes = {(each.path, each.containers) for each in self._declared if not each.is_member}
        if is_candidate and (other.path, containers) in homes:
            return True
        if not (is_candidate and here and homes):
            return False
        return all(here.sort is not each.sort for each in self._declared) and self._is_imported_at_home

    @cached_property
    def _is_imported_at_home(self) -> bool:
        """Whether the subject's own file brings in something else of its name, and so may export the two as one."""
        beside = (each for anchor in self._anchors for each in anchor.document.occurrences(self._subject.name))
        return any(each.role.imported and each not in self._linked for each in beside)

    def _may_be_family(self, role: Role) -> bool:
        if len(self._declared) < len(self._anchors):
            return not role.sound or bool(role.declaration and role.declaration.is_member)
        if not any(each.is_member and not each.is_constructor for each in self._declared):
            return False
        return role.declaration.is_member if role.declaration else not role.sound

    async def _by_family(
        self, others: Mapping[Occurrence, Role], twins: Sequence[Declaration], budget: Budget
    ) -> dict[Occurrence, Relation]:
        if len(self._declared) < len(self._anchors):  # without the syntax, not even the direction is sure
            ties = await ties_by_server(self._files, self._servers, self._anchors, others, budget)
            return {place: _BY_TIE.get(tie, Relation.FAMILY) for place, tie in ties.items()}
        if budget.is_spent:
            return dict.fromkeys(others, Relation.UNKNOWN)
        members = {role.declaration: place for place, role in others.items() if role.declaration}
        own = [each for each in (*self._declared, *twins) if each.is_member]
        family = await self._kinship.among_members(own, members)
        found = {members[each.declaration]: relation_of(each) for each in family}
        # A server that lists a base's member has it renamed too, and then each override of that must follow.
        more = set((await self._members_among(self._linked, budget)).values()).difference(own)
        apart = [each for each, place in members.items() if found[place] in _BY_TIE.values()]
        for kin in await self._kinship.among_members(more, apart) if more and apart else ():
            if kin.tie is not Tie.STRANGER:
                found[members[kin.declaration]] = _BY_TIE.get(kin.tie, Relation.FAMILY)
        for place in others.keys() - found.keys():
            found[place] = await self._of_unparsed(place, own)
        return found

    async def _members_among(self, linked: Iterable[Occurrence], budget: Budget) -> dict[Occurrence, Declaration]:
        likely = (at for at in linked if at.document.language.syntax.may_declare(at.document.text, *at.span))
        places = await sized(lambda: list(likely), large=are_many(self._linked))
        sorts = {each.sort for each in self._declared}
        declared = {place: role.declaration for place, role in (await self._index.roles(places, budget)).items()}
        return {place: each for place, each in declared.items() if each and each.is_member and each.sort in sorts}

    async def _of_unparsed(self, other: Occurrence, own: Sequence[Declaration]) -> Relation:
        """For a declaration in code that did not parse. A library's can be kin only if it holds one of our bases."""
        if self._files.is_own(other.path):
            return Relation.UNKNOWN
        classes = self._kinship.classes
        homes = {each.path for each in await classes.lineage(await classes.holders(own))}
        return Relation.UNKNOWN if other.path in homes else Relation.STRANGER
