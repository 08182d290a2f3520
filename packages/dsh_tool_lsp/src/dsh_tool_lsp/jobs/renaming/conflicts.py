"""Why a symbol cannot have a name: it is none, it is taken, or some name would come to mean another thing."""

from collections.abc import Collection, Iterator, Sequence

from dsh_lsp import LspError
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index, Roles
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.kinship.kinship import Kinship


def refuse_what_is_no_name(name: str, own: Declaration, language: Language) -> None:
    rules = language.new_names
    if not is_like(rules.pattern, name):
        raise invalid(f'"{name[:200]}" is no name in this language; give the bare name, with no qualifier')
    if name in rules.reserved.split() and not (own.is_member and rules.members_may_be_reserved):
        raise invalid(f'"{name}" is a keyword of this language')
    if name == own.name:
        raise invalid(f'it is already called "{name}"')
    if rules.is_special(name, own):
        raise invalid(f'the language itself calls or reads what is named "{name}" there; choose another name')


class Conflicts:
    """`members` are the declarations that get the name, and `places` all where it will be written."""

    def __init__(
        self,
        files: Files,
        index: Index,
        budget: Budget,
        name: str,
        members: Sequence[Declaration],
        places: Collection[Occurrence],
    ) -> None:
        self._files, self._index, self._budget = files, index, budget
        self._name, self._members, self._places = name, members, places
        self._own, self._language = members[0], files.language_of(members[0])

    async def refuse(self, kinship: Kinship) -> None:
        own, rules = self._own, self._language.new_names
        for place in self._places:
            if rules.hides(self._name, own, place.path, place.start) and not place.role.declaration:
                raise invalid(f'as "{self._name}" it could not be named at {self._files.place(place)}')
        rivals = [] if own.scope else await kinship.classes.named(self._name)
        rivals = [each for each in rivals if not rules.can_coexist(own, each) and each not in self._members]
        for rival in rivals:
            if any(map(rival.is_beside, self._members)):
                raise self._taken(rival)
        if own.is_member:
            await self._refuse_among_kin(kinship, rivals)
        if not self._is_left_to_the_proof and (not own.is_member or self._language.visibility.bare_members):
            await self._refuse_captures()

    async def refuse_unproved(self) -> None:
        """What `refuse` has left to a proof, for when that does not hold."""
        if self._is_left_to_the_proof:
            await self._refuse_captures()

    @property
    def _is_left_to_the_proof(self) -> bool:
        """The syntax takes a local to reach through its whole function, and would refuse too much."""
        return self._own.scope is not None and self._language.visibility.locals_keep_to_blocks

    def _taken(self, place: Occurrence | Declaration) -> LspError:
        return invalid(f'"{self._name}" collides with the one at {self._files.place(place)}')

    async def _refuse_among_kin(self, kinship: Kinship, rivals: Sequence[Declaration]) -> None:
        """It would come to override a member of a base, or to be overridden by one of an heir."""
        classes, rules = kinship.classes, self._language.new_names
        ours, theirs = await classes.holders(self._members), await classes.owners(rivals)
        ancestry = await classes.ancestry(ours.union(*theirs.values()))
        above = await classes.lineage(ours)
        inherited = await classes.members_named(self._name, above)
        clashing = [each for each in inherited if not rules.can_coexist(self._own, each)]
        for rival, holders in theirs.items():
            if any(holder in above or not ours.isdisjoint(ancestry.ancestors(holder)) for holder in holders):
                clashing.append(rival)
        if clashing:
            raise self._taken(clashing[0])

    async def _refuse_captures(self) -> None:
        """Each parameter of a family has a function of its own, in which alone it can hide or be hidden."""
        if self._own.scope is None:
            await self._refuse_captures_of_one()
            return
        for member in self._members:
            inside = [each for each in self._places if each.path == member.path and self._reaches(member, each)]
            alone = Conflicts(self._files, self._index, self._budget, self._name, [member], inside)
            await alone._refuse_captures_of_one()

    async def _refuse_captures_of_one(self) -> None:
        ours = by_document(self._places)
        writers = (await self._index.writers([self._name], self._language)).items
        documents = await in_thread(lambda _: [each for each in writers if each in ours or self._shares_home(each)])
        theirs = {each: [at for at in each.occurrences(self._name) if at not in self._places] for each in documents}
        asked = [place for each in documents for place in (*theirs[each], *ours.get(each, ()))]
        roles = await self._index.roles(asked, self._budget)
        for document in documents:
            bare = [each for each in ours.get(document, ()) if _is_bare(roles[each]) and not _is_aliased(roles[each])]
            if bare or self._shares_home(document):
                for conflict in self._in_file(bare, theirs[document], roles):
                    raise conflict

    def _shares_home(self, document: Document) -> bool:
        """Whether a file sees the symbol without an import."""
        own, names = self._own, self._language.names
        if own.scope or own.is_member:
            return document.path == own.path
        home = self._files.document(own.path)
        return len({names.home(each.path, each.facts.package, own.sort, own.marks) for each in (document, home)}) == 1

    def _in_file(self, ours: Sequence[Occurrence], theirs: Sequence[Occurrence], roles: Roles) -> Iterator[LspError]:
        own, rules = self._own, self._language.new_names
        declared = {place: rival for place in theirs if (rival := roles[place].declaration)}
        for place, rival in declared.items():
            captured = next((each for each in ours if self._reaches(rival, each)), None)
            if captured and not rules.can_coexist(own, rival) and not self._is_nearer(rival):
                if rival.scope is None or rival.scope == own.scope:
                    yield self._taken(place)
                at, use = self._files.place(place), self._files.place(captured)
                cause = f"the {rival.kind} at {at} would capture the use at {use}"
                yield invalid(f'"{self._name}" cannot be used: {cause}')
        for place in theirs:
            role = roles[place]
            is_taken_along = place.path != own.path or self._reaches(own, place)
            if place in declared or not _is_bare(role) or _is_aliased(role) or not is_taken_along:
                continue
            meant = [each for each in declared.values() if self._reaches(each, place)]
            if any(rules.can_coexist(own, each) or (each.scope and not self._is_nearer(each)) for each in meant):
                continue
            if own.is_member and (place.path != own.path or role.called != (own.sort is Sort.FUNCTION)):
                continue
            yield invalid(
                f'"{self._name}" already means something else at {self._files.place(place)}, which this would hide'
            )

    def _is_nearer(self, rival: Declaration) -> bool:
        """Whether the symbol is a local inside the rival's reach, and so hides it."""
        own, other = self._own.scope, rival.scope
        return own is not None and own != other and (other is None or other[0] <= own[0] < other[1])

    def _reaches(self, declaration: Declaration, place: Occurrence) -> bool:
        """Whether its bare name would mean it at a place in its own file."""
        if declaration.scope:
            return declaration.scope[0] <= place.start < declaration.scope[1]
        if declaration.is_member:
            owner = declaration.owner
            return self._language.visibility.bare_members and (not owner or owner.holds(owner.path, place.start))
        return True


def _is_bare(role: Role) -> bool:
    return not (role.text or role.member or role.dotted or role.keyword or role.in_lookup or role.reserved)


def _is_aliased(role: Role) -> bool:
    """An import that gives another name binds that one."""
    return role.imported and role.alias is not None
