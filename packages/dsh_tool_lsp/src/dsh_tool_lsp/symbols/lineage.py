"""What lies above and below a class or a member."""

from collections.abc import Iterable
from typing import NamedTuple

from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.account.hierarchy import Hierarchy
from dsh_tool_lsp.account.relations import signature
from dsh_tool_lsp.account.verdicts import Reason
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.symbols.byname import fullness
from dsh_tool_lsp.symbols.search import DeclarationSearch


class Relative(NamedTuple):
    """`through` is its neighbour on the way to the one asked about. It is not `sure` if a step of that is a guess."""

    declaration: Declaration
    through: str
    sure: bool
    reason: Reason = Reason.KINSHIP


class Lineage:
    def __init__(self, job: Job, declaration: Declaration) -> None:
        self._job, self._own = job, declaration
        self._language = job.files.document(declaration.path).language
        budget = job.budget.part(0.85)
        self._search = DeclarationSearch(job, budget)
        self.hierarchy = Hierarchy(job.files, job.servers, self._language, budget)

    @property
    def complete(self) -> bool:
        return self.hierarchy.complete and self._search.complete

    async def above(self) -> list[Relative]:
        """The nearest first."""
        hierarchy, holders = self.hierarchy, await self._holders()
        if self._own.sort is Sort.TYPE and self._language.members_lie_outside:
            holders.update(await hierarchy.extensions(self._own))
        await hierarchy.climb(holders)
        sure = {each for holder in holders for each in hierarchy.ancestors(holder, sure=True)}
        order, bases = sorted(holders, key=_where), []
        for child in order:
            for base in sorted(hierarchy.bases(child).difference(order), key=_where):
                order.append(base)
                bases.append(Relative(base, child.qualified, base in sure))
        if self._own.sort is Sort.TYPE:
            return bases
        members = await in_thread(lambda _: [(base, hierarchy.members(base.declaration)) for base in bases])
        pairs = ((base, each) for base, some in members for each in some if each.name == self._own.name)
        own = self._own.qualified
        return self._overrides((base.declaration, Relative(each, own, base.sure)) for base, each in pairs)

    async def below(self, *, by_shape: bool) -> list[Relative]:
        """With `by_shape`, also what satisfies an interface that it does not name."""
        hierarchy, tops = self.hierarchy, await self._holders()
        if self._own.sort is not Sort.TYPE:
            return await self._members_below(tops, by_shape)
        candidates = await hierarchy.named_below(tops)
        if by_shape:
            candidates |= await self.of_like_shape()
        found_types = (await self._heirs(tops, candidates, by_shape)).values()
        if self._language.closed_types:  # a block for a subtrait says nothing new
            return [each for each in found_types if self._own in hierarchy.bases(each.declaration)]
        return list(found_types)

    async def of_like_shape(self) -> set[Declaration]:
        """For an interface that need not be named, the classes with one of its members; for a member, its namesakes."""
        if self._own.sort is not Sort.TYPE:
            return set(await self._members_named(self._own.name))
        if "structural" not in self._own.marks:
            return set()
        members = await in_thread(lambda _: self.hierarchy.members(self._own))
        needed = min((each.name for each in members if "optional" not in each.marks), default=None)
        owners = await self.hierarchy.owners(await self._members_named(needed)) if needed else {}
        return {holder for some in owners.values() for holder in some}

    async def _members_below(self, tops: set[Declaration], by_shape: bool) -> list[Relative]:
        members = [each for each in await self._members_named(self._own.name) if each.identity != self._own.identity]
        owners = await self.hierarchy.owners(members)
        holders = {holder for some in owners.values() for holder in some}
        heirs = await self._heirs(tops, holders, by_shape)
        await self.hierarchy.climb(tops)
        apart = holders.difference(heirs, *map(self.hierarchy.ancestors, tops))
        if apart and "constructor" not in self._own.marks and not self._language.implicit_interfaces:
            heirs |= await self._mixed_in(tops, apart, from_above=len(heirs) < len(apart))
        pairs = ((holder, each) for each in members for holder in owners[each] & heirs.keys())
        return self._overrides((holder, heirs[holder]._replace(declaration=each)) for holder, each in pairs)

    async def _mixed_in(
        self, tops: set[Declaration], apart: set[Declaration], *, from_above: bool
    ) -> dict[Declaration, Relative]:
        """Those of `apart` that a subtype derives from too. Either side leads to it, and the smaller is quicker."""
        hierarchy, namer = self.hierarchy, self._job.files.namer
        from_above &= all(namer.of_path(each.path).inside for each in tops)  # a library's is named everywhere
        joining = await hierarchy.joining(tops if from_above else apart)
        found = {}
        for each in sorted(joining, key=_where, reverse=True):
            if not tops.isdisjoint(hierarchy.ancestors(each)):
                for base in apart & hierarchy.ancestors(each):
                    found[base] = Relative(base, each.qualified, False, Reason.MIXED_IN)
        return found

    async def _holders(self) -> set[Declaration]:
        if self._own.sort is Sort.TYPE:
            return {self._own}
        return (await self.hierarchy.owners([self._own])).get(self._own, set())

    async def _members_named(self, name: str) -> list[Declaration]:
        files = self._job.files
        documents = await files.holding([name], await files.of_family(self._language))
        found = await self._search.named(name, [each for each in documents if each.has_syntax])
        return [each for each in found if each.is_member and each.sort is not Sort.TYPE]

    async def _heirs(
        self, tops: set[Declaration], candidates: set[Declaration], by_shape: bool
    ) -> dict[Declaration, Relative]:
        hierarchy = self.hierarchy
        await hierarchy.climb(candidates - tops)

        def select(check: Check) -> dict[Declaration, Relative]:
            heirs = {}
            for each in candidates - tops:
                check()
                parents = [base for base in hierarchy.bases(each) if not tops.isdisjoint(hierarchy.ancestors(base))]
                if parents:
                    sure = not tops.isdisjoint(hierarchy.ancestors(each, sure=True))
                    heirs[each] = Relative(each, min(parents, key=_where).qualified, sure)
                elif by_shape and (fitted := [top for top in tops if hierarchy.fits(each, top)]):
                    heirs[each] = Relative(each, fitted[0].qualified, False, Reason.SHAPE)
                elif self._own.is_member and hierarchy.may_derive_from_any(each):
                    heirs[each] = Relative(each, "", False)
            return heirs

        return await in_thread(select)

    def _overrides(self, members: Iterable[tuple[Declaration, Relative]]) -> list[Relative]:
        """One for each member of each class. Parameters that are spelt otherwise may still be of the same types."""
        own, found = signature(self._own, self._language), dict[tuple[Declaration, object], Relative]()
        for holder, each in sorted(members, key=lambda pair: fullness(self._job, pair[1].declaration)[0]):
            other = signature(each.declaration, self._language)
            if own is None or other is None or len(own) == len(other):
                found.setdefault((holder, other), each._replace(sure=each.sure and own == other))
        chosen = (each for (holder, other), each in found.items() if other == own or (holder, own) not in found)
        return list({each.declaration: each for each in sorted(chosen, key=lambda each: each.sure)}.values())


def _where(declaration: Declaration) -> tuple[str, int]:
    return declaration.path, declaration.offset
