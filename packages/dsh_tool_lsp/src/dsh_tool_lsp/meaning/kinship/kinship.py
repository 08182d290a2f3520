"""The one answer to "what is kin": for references, implementations, the hierarchy, and asking by name."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial

from dsh_lsp.kit.threads import each_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.meaning.kinship.classes import Ancestry, Classes, Pedigree
from dsh_tool_lsp.meaning.kinship.interfaces import implementations_of, ties_by_server
from dsh_tool_lsp.meaning.kinship.kin import Kin, Tie
from dsh_tool_lsp.meaning.kinship.signatures import fullness, signature
from dsh_tool_lsp.meaning.servers import Servers

Members = Mapping[Declaration, list[Declaration]]


class Kinship:
    def __init__(
        self, files: Files, index: Index, servers: Servers, language: Language, budget: Budget, pedigree: Pedigree
    ) -> None:
        self.classes = Classes(files, index, servers, language, budget, pedigree)
        self._files, self._index, self._servers = files, index, servers
        self._language, self._budget = language, budget

    async def family(self, own: Declaration) -> list[Kin]:
        """All that is no stranger to a type or a member. What lies above comes first, the nearest first."""
        found = await (self._of_type(own) if own.sort is Sort.TYPE else self._of_member(own))
        return [each for each in found if each.tie is not Tie.STRANGER and each.declaration != own]

    async def among_members(
        self, own: Collection[Declaration], others: Collection[Declaration], *, may_mix: bool = True
    ) -> list[Kin]:
        """What each of `others` is to the closest of `own`. All are members of one name.

        Without `may_mix`, no third class is looked for that derives from both.
        """
        if self._language.inheritance.implicit_interfaces:
            return await self._by_server([each for each in own if each.sort is Sort.FUNCTION], others)
        alike = {mine: self._that_may_override(mine, others) for mine in own}
        owners = await self.classes.owners({*own, *(each for some in alike.values() for each in some)})
        ours = {holder for each in own for holder in owners.get(each, ())}
        theirs = {holder for some in alike.values() for each in some for holder in owners.get(each, ())}
        may_mix &= not any(each.is_constructor for each in own)
        ties = await self._among_classes(ours, theirs, may_mix=may_mix) if theirs else {}
        by_identity: dict[object, Kin] = {}
        for mine, some in alike.items():
            for other in some:
                kin = self._as_member(mine, other, [ties[holder] for holder in owners.get(other, ())], [*own, *others])
                key = other.identity, signature(other, self._language)
                by_identity[key] = min(kin, by_identity.get(key, kin), key=lambda each: each.closeness)
        keys = ((each, (each.identity, signature(each, self._language))) for each in others)
        return [by_identity.get(key, Kin(each, Tie.STRANGER))._replace(declaration=each) for each, key in keys]

    async def inherited(self, heir: Declaration, name: str) -> list[Declaration]:
        """The members of a name in the nearest class that has one, from a class upward."""
        members = await self.classes.members_named(name, await self.classes.lineage([heir]))
        return [each for each in members if each.owner == members[0].owner]

    async def above(self, member: Declaration) -> list[Declaration]:
        """The members of its name in all that its class derives from, in libraries too. The nearest come first."""
        holders = await self.holders_of(member)
        bases = [each for each in await self.classes.lineage(holders) if each not in holders]
        return await self.classes.members_named(member.name, bases)

    async def beside(self, member: Declaration) -> list[Declaration]:
        """The members of its name in the libraries' classes with which an heir mixes its class."""
        holders = await self.holders_of(member)
        own_line = await self.classes.lineage(holders)
        joined = await self.classes.lineage(await self.classes.joining(holders))
        foreign = [each for each in joined if each not in own_line and not self._files.is_own(each.path)]
        return await self.classes.members_named(member.name, foreign)

    async def holders_of(self, own: Declaration) -> set[Declaration]:
        """A member's class; a type, with the blocks that add to it."""
        if own.sort is not Sort.TYPE:
            return await self.classes.holders([own])
        is_extended = self._language.visibility.members_lie_outside
        return {own, *(await self.classes.extensions(own) if is_extended else ())}

    async def _of_type(self, own: Declaration) -> list[Kin]:
        holders = sorted(await self.holders_of(own), key=lambda each: (each != own, each.path, each.offset))
        candidates = await self.classes.heirs([own])
        shaped = await self._of_like_shape(own)
        ancestry = await self.classes.ancestry([*holders, *candidates, *shaped])
        above = list(dict.fromkeys(each for holder in holders for each in ancestry.ancestors(holder)[1:]))
        ties = await self._among_classes(set(holders), above, may_mix=False)
        if self._language.visibility.closed_types:  # a block for a subtrait says nothing new
            candidates = [each for each in candidates if own in ancestry.parents(each)]
        below = await self._among_classes({own}, {*candidates, *shaped}.difference(above), may_mix=False)
        found = [*ties.values(), *(each for each in below.values() if each.tie in (Tie.BELOW, Tie.SHAPE))]
        if not self._language.inheritance.implicit_interfaces:
            return found
        by_server = await self._by_server([own], shaped, adds=True)
        return [*(each for each in found if each.tie is not Tie.SHAPE), *by_server]

    async def _of_member(self, own: Declaration) -> list[Kin]:
        """One for each member of each class: its body, if it also has a prototype."""
        inherited, named = await self.above(own), await self.classes.named(own.name)
        namesakes = [each for each in named if each.is_member and each.sort is not Sort.TYPE]
        once: dict[object, Declaration] = {}
        for each in sorted([*inherited, *namesakes], key=lambda each: fullness(each, self._language)[0]):
            build = each if each.conditional or self._language.inheritance.implicit_interfaces else None
            once.setdefault((each.identity, signature(each, self._language), build), each)
        order = {each.identity: index for index, each in enumerate(inherited)}
        others = [each for each in once.values() if each.identity != own.identity]
        others.sort(key=lambda each: order.get(each.identity, len(order)))
        if self._language.inheritance.implicit_interfaces:
            return await self._by_server([own], others, adds=True)
        return await self.among_members([own], others)

    async def _of_like_shape(self, own: Declaration) -> set[Declaration]:
        """For an interface that need not be named: the classes with one of its members."""
        if "structural" not in own.marks:
            return set()
        members = (await self.classes.members([own]))[own]
        needed = min((each.name for each in members if "optional" not in each.marks), default=None)
        return await self.classes.holders(await self.classes.named(needed) if needed else ()) - {own}

    async def _by_server(
        self, own: Collection[Declaration], others: Collection[Declaration], *, adds: bool = False
    ) -> list[Kin]:
        """With `adds`, also those that the server names and `others` lack."""
        files, occurrence_of = self._files, self._files.occurrence_of
        own = [each for each in own if files.is_own(each.path)] or own
        has_interface = any("abstract" in each.marks or each.kind == "interface" for each in (*own, *others))
        if not own or not (adds or has_interface):
            return [Kin(each, Tie.STRANGER) for each in others]
        places = {occurrence_of(each): each for each in others}
        for mine in own if adds else ():
            named = (await implementations_of(files, self._servers, occurrence_of(mine), self._budget)).places
            roles = await self._index.roles(named, self._budget)
            places |= {place: role.declaration for place, role in roles.items() if role.declaration}
        starts, is_embedded = list(map(occurrence_of, own)), partial(self._is_embedded, own)
        ties = await ties_by_server(files, self._servers, starts, places, self._budget, is_embedded)
        first = next(iter(own))
        through = ".".join(first.containers) if "abstract" in first.marks else first.qualified
        return [Kin(places[place], tie, tie in (Tie.ABOVE, Tie.BELOW), through) for place, tie in ties.items()]

    async def _is_embedded(self, own: Collection[Declaration]) -> bool:
        """Whether another type may take over one of some methods that have a body."""
        holders = await self.classes.holders(each for each in own if "abstract" not in each.marks)
        return bool(holders and await self.classes.heirs(holders)) or not self.classes.is_whole

    async def _among_classes(
        self, ours: set[Declaration], theirs: Collection[Declaration], *, may_mix: bool
    ) -> dict[Declaration, Kin]:
        ancestry = await self.classes.ancestry([*ours, *theirs])
        has_shapes = any("structural" in each.marks for each in (*ours, *theirs))
        members = await self.classes.members(await self.classes.lineage([*ours, *theirs])) if has_shapes else {}
        ties = await each_in_thread(partial(_direct_tie, ancestry, members, ours), theirs)
        apart = {each for each, kin in ties.items() if kin.tie in (Tie.STRANGER, Tie.UNKNOWN)}
        if apart and may_mix:
            ties |= await self._mixed_in(ours, apart, from_above=len(apart) > len(ties) - len(apart))
        if not self.classes.is_whole:
            ties |= {each: Kin(each, Tie.UNKNOWN) for each, kin in ties.items() if kin.tie is Tie.STRANGER}
        return ties

    async def _mixed_in(
        self, ours: set[Declaration], apart: set[Declaration], *, from_above: bool
    ) -> dict[Declaration, Kin]:
        """Those of `apart` that a subtype of ours derives from too. Either side leads to it; the smaller is quicker."""
        is_own = self._files.is_own  # a library's class is named everywhere
        can_go_down, can_go_up = (all(is_own(each.path) for each in some) for some in (ours, apart))
        from_above = can_go_down and (from_above or not can_go_up)
        starts = ours if from_above else {each for each in apart if is_own(each.path)}
        joining = [each for each in await self.classes.heirs(starts) if len(each.bases) > 1]
        ancestry = await self.classes.ancestry(joining)
        found: dict[Declaration, Kin] = {}
        for each in sorted(joining, reverse=True):
            if not ours.isdisjoint(ancestors := ancestry.ancestors(each)):
                joined = apart.intersection(ancestors)
                found |= {base: Kin(base, Tie.MIXED_IN, through=each.qualified) for base in joined}
        return found

    def _that_may_override(self, own: Declaration, others: Iterable[Declaration]) -> list[Declaration]:
        """Types may be spelt in many ways. An overload has more parameters or fewer, or is beside the exact one."""
        spelt = partial(signature, language=self._language)
        mine = spelt(own)
        if mine is None:
            return list(others)
        exact = {each.identity for each in others if spelt(each) == mine}

        def may_override(other: Declaration) -> bool:
            theirs = spelt(other)
            if theirs is None:
                return True
            if other.identity == own.identity or other.is_constructor or len(theirs) != len(mine):
                return False
            return theirs == mine or other.identity not in exact

        return list(filter(may_override, others))

    def _as_member(
        self, own: Declaration, other: Declaration, of_holders: list[Kin], everyone: list[Declaration]
    ) -> Kin:
        """From the tie between the classes."""
        if not of_holders:  # a table that no comment makes a class may still have a metatable
            return Kin(other, Tie.UNKNOWN if "inheritable" in own.marks & other.marks else Tie.STRANGER)
        kin = min(of_holders, key=lambda each: each.closeness)._replace(declaration=other)
        if kin.tie is Tie.ABOVE:
            kin = kin._replace(through=own.qualified)
        if not kin.sure:
            return kin
        is_same = signature(own, self._language) == signature(other, self._language)
        overrides = "unshared" not in own.marks | other.marks
        if self._language.inheritance.overriding_is_marked:
            the_two = (each for each in everyone if each.identity in (own.identity, other.identity))
            overrides = any("virtual" in each.marks for each in the_two)
        return kin._replace(sure=is_same and overrides)


def _direct_tie(ancestry: Ancestry, members: Members, ours: set[Declaration], other: Declaration) -> Kin:
    if not ours.isdisjoint(ancestry.ancestors(other)):
        parents = (each for each in ancestry.parents(other) if not ours.isdisjoint(ancestry.ancestors(each)))
        is_sure = other not in ours and not ours.isdisjoint(ancestry.ancestors(other, sure=True))
        return Kin(other, Tie.BELOW, is_sure, next(parents, other).qualified)
    for mine in sorted(ours):
        if other in ancestry.ancestors(mine):
            child = next(each for each in ancestry.ancestors(mine) if other in ancestry.parents(each))
            return Kin(other, Tie.ABOVE, other in ancestry.ancestors(mine, sure=True), child.qualified)
    for mine in ours:
        if _fits(ancestry, members, other, mine) or _fits(ancestry, members, mine, other):
            return Kin(other, Tie.SHAPE, through=mine.qualified)
    may_be_kin = any(_may_derive(ancestry, other, mine) or _may_be_given(ancestry, mine, other) for mine in ours)
    return Kin(other, Tie.UNKNOWN if may_be_kin else Tie.STRANGER)


def _fits(ancestry: Ancestry, members: Members, holder: Declaration, interface: Declaration) -> bool:
    """Whether a class satisfies an interface that it need not name."""
    if "structural" in holder.marks or "structural" not in interface.marks:
        return False
    needed = {each.name for each in members[interface] if "optional" not in each.marks}
    return bool(needed) and needed <= {member.name for each in ancestry.ancestors(holder) for member in members[each]}


def _may_derive(ancestry: Ancestry, child: Declaration, parent: Declaration) -> bool:
    """Through a base that is not known. One that the parent has too cannot derive from it."""
    is_unresolved = bool(ancestry.unresolved_bases(child) - ancestry.unresolved_bases(parent))
    return parent.sort is Sort.TYPE and (is_unresolved or _may_be_given(ancestry, child, parent))


def _may_be_given(ancestry: Ancestry, child: Declaration, parent: Declaration) -> bool:
    return parent.sort is Sort.TYPE and bool(ancestry.computed_bases(child) - ancestry.computed_bases(parent))
