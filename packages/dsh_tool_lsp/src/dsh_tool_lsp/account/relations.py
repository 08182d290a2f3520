"""What the declarations that other places resolve to are to the subject."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from dsh_tool_lsp.account.facts import Relation, Subject
from dsh_tool_lsp.account.family import family_by_classes, family_by_server
from dsh_tool_lsp.account.hierarchy import Hierarchy
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.languages.record import Language, stem_of
from dsh_tool_lsp.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.project.servers import Servers
from dsh_tool_lsp.project.syntax import learn_roles
from dsh_tool_lsp.source.document import Occurrence


def signature(declaration: Declaration, language: Language) -> tuple[str, ...] | None:
    """What tells a function from its overloads, in a language that has them."""
    if not language.overloads or declaration.parameters is None:
        return None
    return tuple(filter(None, map(language.parameter_type, declaration.parameters)))


def are_twins(one: Declaration, other: Declaration, language: Language) -> bool:
    """Whether two declarations are one thing written twice: for two builds, or in a stub."""
    if one.identity == other.identity:
        differ = signature(one, language) != signature(other, language)
        return not differ or one.conditional or other.conditional
    stubs = [language.stub_of(each.path) for each in (one, other)]
    stems = {stub or stem_of(each.path) for stub, each in zip(stubs, (one, other), strict=True)}
    is_local = one.scope or other.scope
    # The classes of a stub often have other names.
    return stubs.count(None) == len(stems) == 1 and one.is_member == other.is_member and not is_local


class Relations:
    """`anchors` are the places that declare the subject, and `linked` all that the server has listed."""

    def __init__(
        self,
        files: Files,
        servers: Servers,
        subject: Subject,
        anchors: Collection[Occurrence],
        linked: Collection[Occurrence],
    ) -> None:
        self._files, self._servers, self._subject = files, servers, subject
        self._anchors, self._linked, self._language = anchors, linked, subject.language
        self._declared = [each.role.declaration for each in anchors if each.role.declaration]

    async def of(
        self, others: Collection[Occurrence], stand_ins: Collection[Occurrence], budget: Budget
    ) -> dict[Occurrence, Relation]:
        """`others` have their roles. `stand_ins` are imported in the subject's place under some condition."""
        found: dict[Occurrence, Relation] = {}
        for each in others:
            if relation := self._evident(each, stand_ins):
                found[each] = relation
        undecided = [each for each in others if each not in found]
        if undecided:
            twins = [each for each, relation in found.items() if relation is Relation.TWIN]
            found |= await self._by_family(undecided, twins, budget)
        return found

    def _evident(self, other: Occurrence, stand_ins: Collection[Occurrence]) -> Relation | None:
        """None for what only the classes can tell."""
        role, here = other.role, other.role.declaration
        if other in self._anchors:
            return Relation.SAME
        if other in self._linked:
            if not role.shorthand:
                return Relation.SAME
            if any(each.sort is Sort.FUNCTION for each in self._declared):
                return Relation.ALIAS  # `return { total }` makes a function a member of that name
        if not self._anchors or not other.document.knows(other.start):
            return Relation.UNKNOWN
        if other in stand_ins:
            return Relation.TWIN
        if self._is_namesake(other):
            return Relation.NAMESAKE
        if role.imported and not here:
            return Relation.DEAD_END
        if role.text == "a comment":  # any method may be what a type in a comment describes
            is_method = any(each.sort is Sort.FUNCTION and (each.is_member or each.scope) for each in self._declared)
            return Relation.OVERRIDE if is_method else Relation.STRANGER
        if here and (relation := self._between_declarations(here)):
            return relation
        return None if self._may_be_family(role) else Relation.STRANGER

    def _between_declarations(self, here: Declaration) -> Relation | None:
        for own in self._declared:
            if are_twins(own, here, self._language):
                return Relation.TWIN
            if "injected" in own.marks and here.sort is Sort.PARAMETER and self._language.injects(own, here):
                return Relation.FIXTURE
            if "constructor" in own.marks and here.sort is Sort.TYPE and own.containers[-1:] == (here.name,):
                return Relation.OWN_CLASS
            if own.sort is Sort.TYPE and "constructor" in here.marks and here.containers == (*own.containers, own.name):
                return Relation.SAME  # to rename a class is to rename its constructors
        return None

    def _is_namesake(self, other: Occurrence) -> bool:
        """A function and a type of one module share a name and an import, and the server gives only one."""
        if not self._language.namesakes_share_imports or other in self._linked:
            return False
        role, here = other.role, other.role.declaration
        if here is None:
            containers = (*role.inside.containers, role.inside.name) if role.inside else ()
            is_candidate = role.in_macro
        else:
            containers, is_candidate = here.containers, not here.is_member and not here.scope
        homes = {(each.path, each.containers) for each in self._declared if not each.is_member}
        if is_candidate and (other.document.path, containers) in homes:
            return True
        is_of_another_sort = bool(here and homes) and all(
            here and here.sort is not each.sort for each in self._declared
        )
        return is_candidate and is_of_another_sort and self._is_imported_at_home

    @cached_property
    def _is_imported_at_home(self) -> bool:
        """Whether the subject's own file brings in something else of its name, and so may export the two as one."""
        beside = (each for anchor in self._anchors for each in anchor.document.occurrences(self._subject.name))
        return any(each.role.imported and each not in self._linked for each in beside)

    def _may_be_family(self, role: Role) -> bool:
        if len(self._declared) < len(self._anchors):
            return not role.sound or bool(role.declaration and role.declaration.is_member)
        if not any(each.is_member and "constructor" not in each.marks for each in self._declared):
            return False
        return role.declaration.is_member if role.declaration else not role.sound

    async def _by_family(
        self, others: Sequence[Occurrence], twins: Sequence[Occurrence], budget: Budget
    ) -> Mapping[Occurrence, Relation]:
        if len(self._declared) < len(self._anchors):
            return await family_by_server(self._files, self._servers, self._anchors, others, budget)
        members = {each: each.role.declaration for each in others if each.role.declaration}
        own = await self._own_members(twins, budget)
        if self._language.implicit_interfaces:
            methods = [each for each in own if each.sort is Sort.FUNCTION]
            if not methods or not any("abstract" in each.marks for each in (*methods, *members.values())):
                return dict.fromkeys(others, Relation.STRANGER)
            asked = list(map(self._files.occurrence_of, methods))
            return await family_by_server(self._files, self._servers, asked, others, budget)
        hierarchy = Hierarchy(self._files, self._servers, self._language, budget)
        alike = [each for each in members.values() if any(self._may_override(mine, each) for mine in own)]
        family = await family_by_classes(hierarchy, self._files, own, alike) if alike else {}
        kin = {each.identity for each, relation in family.items() if relation is Relation.OVERRIDE}
        found = {}
        for other in others:
            if other not in members:
                found[other] = await self._of_unread(other, hierarchy, own)
            elif members[other] in family and members[other].identity in kin:
                found[other] = Relation.OVERRIDE
            else:
                found[other] = family.get(members[other], Relation.STRANGER)
        return found

    async def _own_members(self, twins: Sequence[Occurrence], budget: Budget) -> list[Declaration]:
        """A server that lists a base's member has it renamed too, and then each override of that must follow."""
        likely = [each for each in self._linked if each.document.language.may_declare(each.document.text, *each.span)]
        await learn_roles(likely, budget)
        sorts = {each.sort for each in self._declared}
        more = (each.role.declaration for each in (*likely, *twins))
        return [each for each in {*self._declared, *more} if each and each.is_member and each.sort in sorts]

    def _may_override(self, own: Declaration, other: Declaration) -> bool:
        """Types may be spelt in many ways, but an overload with more parameters or fewer overrides nothing."""
        one, two = signature(own, self._language), signature(other, self._language)
        if one is None or two is None:
            return True
        is_overload = own.identity == other.identity
        return len(one) == len(two) and not is_overload and "constructor" not in other.marks

    async def _of_unread(self, other: Occurrence, hierarchy: Hierarchy, own: Sequence[Declaration]) -> Relation:
        """For a declaration in code that did not parse. A library's can be kin only if it holds one of our bases."""
        if self._files.namer.of_path(other.document.path).inside:
            return Relation.UNKNOWN
        holders = {holder for some in (await hierarchy.owners(own)).values() for holder in some}
        await hierarchy.climb(holders)
        homes = {each.path for holder in holders for each in hierarchy.ancestors(holder)}
        return Relation.UNKNOWN if other.document.path in homes else Relation.STRANGER
