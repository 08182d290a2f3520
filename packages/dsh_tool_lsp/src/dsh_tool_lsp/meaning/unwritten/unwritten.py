"""The one answer to "why may a symbol be needed, though no code writes its name"."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import groupby

from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Found, Gap
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.unwritten.at_sight import AT_SIGHT
from dsh_tool_lsp.meaning.unwritten.boundary import Boundary
from dsh_tool_lsp.meaning.unwritten.by_kin import BY_KIN
from dsh_tool_lsp.meaning.unwritten.handover import Handovers
from dsh_tool_lsp.meaning.unwritten.loaded import LoadedFiles
from dsh_tool_lsp.meaning.unwritten.needs import Ground, Need, Needed
from dsh_tool_lsp.meaning.unwritten.picking import Picking
from dsh_tool_lsp.meaning.unwritten.pieces import Pieces

Declared = tuple[Declaration, ...]
"""The declarations of one symbol."""
_WITHOUT_HEADS = frozenset([Need.IMPLICIT, Need.DECORATED, Need.LIBRARY_INTERFACE])
_OUT_OF_SIGHT = frozenset(
    [Need.HANDED_OVER, Need.LOADED, Need.PICKED, Need.PASTED, Need.UNDER_A_LIBRARY, Need.REGISTERED]
)
"""The needs that are only supposed, and that a closed folder does not have."""


class Unwritten:
    """`pieces` are those of the whole project. Without them, only a symbol's own files count as pasting its name."""

    def __init__(self, inquiry: Inquiry, budget: Budget, pieces: Pieces | None = None) -> None:
        self._inquiry, self._files, self._budget, self._pieces = inquiry, inquiry.files, budget, pieces
        self._picking = Picking(inquiry.files, inquiry.index, budget)
        self._handovers = Handovers(inquiry.files, inquiry.index, inquiry.servers, budget)
        self._loading = LoadedFiles(inquiry.files, inquiry.index, self._picking)
        self._boundary = Boundary(inquiry.options, inquiry.files.workspace)

    async def why_needed(self, symbols: Collection[Declared], needs: Sequence[Need]) -> Found[Needed]:
        """For each symbol, the first of some needs that holds. With a gap, one may have been missed."""
        found: dict[Declared, Needed] = {}
        gaps = set[Gap]()
        for is_at_sight, group in groupby(needs, self._shows_at_sight):
            left, some = [each for each in symbols if each and each not in found], list(group)
            if is_at_sight:
                found |= {each.symbol: each for each in await self._all_at_sight(some, left) if each}
            else:
                for symbol in left:
                    searched = await self._by_searching(some, symbol)
                    found |= {each.symbol: each for each in searched.items}
                    gaps |= searched.gaps
        return Found(list(found.values()), frozenset(gaps))

    def _shows_at_sight(self, need: Need) -> bool:
        return need in AT_SIGHT or need is Need.DECLARED_ENTRY or (need is Need.PASTED and self._pieces is not None)

    async def _all_at_sight(self, needs: Sequence[Need], symbols: Sequence[Declared]) -> Iterable[Needed | None]:
        """Every search for references asks this of one symbol, for which a trip to a thread costs more."""
        homes = (self._files.documents.get(own.path) for each in symbols for own in each)
        is_little = len(symbols) == 1 and _WITHOUT_HEADS.issuperset(needs)
        if is_little and all(each and each.finds_roles_quickly for each in homes):
            return [self._at_sight(needs, symbols[0])]
        return (await each_in_thread(partial(self._at_sight, needs), symbols)).values()

    def _at_sight(self, needs: Sequence[Need], symbol: Declared) -> Needed | None:
        for own in symbol:
            for need in self._that_may_hold(needs, own):
                if need is Need.DECLARED_ENTRY:
                    ground = self._declared_entry(own)
                elif need is Need.PASTED and self._pieces:
                    ground = self._pieces.that_may_make(self._files, own.name)
                else:
                    ground = AT_SIGHT[need](self._files, own)
                if ground:
                    return Needed(symbol, need, ground)
        return None

    def _that_may_hold(self, needs: Sequence[Need], own: Declaration) -> Sequence[Need]:
        return [each for each in needs if each not in _OUT_OF_SIGHT] if self._boundary.is_closed(own.path) else needs

    def _declared_entry(self, own: Declaration) -> Ground | None:
        is_named = self._boundary.is_entry_point(own)
        return Ground("is an entry point, by lsp.json", self._files.occurrence_of(own)) if is_named else None

    async def _by_searching(self, needs: Sequence[Need], symbol: Declared) -> Found[Needed]:
        classes = self._inquiry.kinship(self._files.language_of(symbol[0]), self._budget).classes
        for need in self._that_may_hold(needs, symbol[0]):
            if ground := await self._ground(need, symbol, classes):
                return Found([Needed(symbol, need, ground)], frozenset(classes.gaps | classes.unanswered))
        return Found([], frozenset(classes.gaps | classes.unanswered))

    async def _ground(self, need: Need, symbol: Declared, classes: Classes) -> Ground | None:
        if need in BY_KIN:
            return await BY_KIN[need](self._files, classes, symbol)
        if need is Need.PASTED:
            return await self._pasted_nearby(symbol[0], classes)
        if need is Need.PICKED:
            place = await self._picking.picker_of(symbol[0], classes)
            return place and Ground("may be picked by a name that code computes", place)
        if need is Need.LOADED:
            return await self._loading.ground_for(symbol[0], classes)
        if need is Need.NAMED_BY_DECORATOR:
            return await self._handovers.of_decorated(symbol[0], classes)
        return await self._handed_over(symbol, classes)

    async def _pasted_nearby(self, own: Declaration, classes: Classes) -> Ground | None:
        """In its own file or those of its class's bases. Some file of a whole project has nearly every piece."""
        files, bases = self._files, await classes.lineage(await classes.holders([own]))
        documents = map(files.document, [] if own.scope else sorted({each.path for each in (own, *bases)}))
        return await in_thread(lambda check: Pieces(documents, check).that_may_make(files, own.name))

    async def _handed_over(self, symbol: Declared, classes: Classes) -> Ground | None:
        for member in symbol:
            if ground := await self._handovers.of_member(member, classes):
                return ground
        return None
