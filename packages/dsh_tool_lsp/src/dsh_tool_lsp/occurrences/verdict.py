"""The verdict on the occurrences that do not resolve to the symbol: possible, or ruled out."""

from collections.abc import Collection, Sequence

from dsh_lsp.disk import Feed
from dsh_tool_lsp.occurrences.doubts import Doubt, unresolved
from dsh_tool_lsp.occurrences.family import are_twins, family_of
from dsh_tool_lsp.occurrences.qualifiers import of_other_types
from dsh_tool_lsp.occurrences.resolve import Landings, Resolver
from dsh_tool_lsp.occurrences.scan import Occurrence, Scan
from dsh_tool_lsp.occurrences.scope import shorthands_of
from dsh_tool_lsp.syntax.grammars import RUST


def _twins(declarations: Collection[Occurrence], others: Collection[Occurrence]) -> set[Occurrence]:
    return {other for other in others if any(are_twins(each, other) for each in declarations)}


class Verdict:
    """`anchors` are the symbol's declarations, `sure` its known uses, and `rest` the occurrences to judge."""

    def __init__(
        self,
        anchors: Collection[Occurrence],
        sure: Collection[Occurrence],
        rest: Sequence[Occurrence],
        landings: Landings,
    ) -> None:
        self._anchors, self._sure, self._rest, self._landings = anchors, sure, rest, landings
        self._kin: dict[Occurrence, Doubt] = {}
        self._foreign: set[Occurrence] = set()

    async def possible(self, scan: Scan, feed: Feed, resolver: Resolver) -> dict[Occurrence, Doubt]:
        if self._anchors:
            declared = {each for each in self._rest if each.role.declares}
            others = (declared | self._landed(self._rest)).difference(self._anchors)
            self._kin |= dict.fromkeys(self._namesakes(), Doubt.NAMESAKE)
            self._kin |= dict.fromkeys(shorthands_of(self._anchors, self._sure), Doubt.ALIAS)
            twins = _twins(self._anchors, others)
            self._kin |= dict.fromkeys(twins | self._stand_ins(), Doubt.TWIN)
            ours = {*self._anchors, *twins, *self._linked_members()}
            family = await family_of(ours, others - twins, scan, resolver, feed)
            family |= _twins(family, others - twins) | self._documented(others)
            self._kin |= dict.fromkeys(family, Doubt.FAMILY)
            lost = [each for each in self._rest if not self._landings.get(each)]
            self._foreign = await of_other_types(self._anchors, lost, scan, feed)
        doubts = {each: self._doubt(each) for each in self._rest}
        return {each: doubt for each, doubt in doubts.items() if doubt}

    def _linked_members(self) -> set[Occurrence]:
        """A server that lists a base's member has it renamed too, and then each override must follow."""
        kinds = {each.role.declares for each in self._anchors if each.role.owner}
        return {each for each in self._sure if each.role.owner and each.role.declares in kinds}

    def _landed(self, occurrences: Collection[Occurrence]) -> set[Occurrence]:
        return {landing for each in occurrences for landing in self._landings.get(each, ()) if landing}

    def _documented(self, others: Collection[Occurrence]) -> set[Occurrence]:
        """Any method may be what a type in a comment describes, as JSDoc's `@property` does."""
        roles = [anchor.role for anchor in self._anchors]
        is_method = any(role.declares == "function" and (role.owner or role.scope) for role in roles)
        return {each for each in others if each.role.text == "a comment"} if is_method else set()

    def _stand_ins(self) -> set[Occurrence]:
        """Beside an import of ours under a condition, another import of the name is its stand-in."""
        switched = [each for each in (*self._sure, *self._rest) if each.role.imported and each.role.conditional]
        files = {each.file for each in switched if each in self._sure or not self._landings.get(each)}
        return self._landed([each for each in switched if each.file in files and each not in self._sure])

    def _namesakes(self) -> set[Occurrence]:
        """In Rust a function and a type of one module share a name and a `use`, and the server gives only one."""
        homes = {(each.file, each.role.containers) for each in self._anchors if each.file.grammar is RUST}
        beside = [each for file, _ in homes for each in file if (file, each.role.containers) in homes]
        beside = [each for each in beside if each not in self._sure and not each.role.owner]
        return {each for each in beside if each.role.declares or each.role.in_macro} | self._landed(
            [e for e in beside if e.role.imported]
        )

    def _doubt(self, occurrence: Occurrence) -> Doubt | None:
        role, landings = occurrence.role, self._landings.get(occurrence)
        if role.declares and not role.shorthand and role.sound:
            if self._kin.get(occurrence, Doubt.NAMESAKE) is not Doubt.NAMESAKE:
                return self._kin[occurrence]
            if landings or not self._could_stand_in(occurrence):
                return None
        if occurrence in self._foreign:
            return None
        if not occurrence.file.utf8:
            return Doubt.ENCODING
        if landings is None:
            return Doubt.TIME
        # A server that cannot follow an import or a shorthand gives that as the definition.
        if all(each and each.role.imported for each in landings) or (role.shorthand and landings == [occurrence]):
            return unresolved(occurrence)
        doubt = next((self._kin[each] for each in landings if each in self._kin), None)
        is_type = any(anchor.role.declares == "type" for anchor in self._anchors)
        return None if doubt is Doubt.NAMESAKE and is_type and not (role.imported or role.as_type) else doubt

    def _could_stand_in(self, declaration: Occurrence) -> bool:
        """Whether a declaration that the server does not know may be the symbol's in another build."""
        role, grammar, roles = declaration.role, declaration.file.grammar, [anchor.role for anchor in self._anchors]
        if roles and grammar and grammar.implicit_interfaces:
            owners = [role.owner, *(each.owner for each in roles)]
            return all(owners) and any(owner and owner.structural for owner in owners)
        alike = (each.containers[-1:] == role.containers[-1:] or not (role.owner or each.owner) for each in roles)
        return not role.is_local and (not roles or any(alike))
