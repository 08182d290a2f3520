"""The steps to a function that the project keeps in a field or a variable, from the calls of that."""

from collections.abc import Sequence

from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.destinations import Passing, destinations_of
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.calls.graph import Detour, Edge, Graph, How, Resolved
from dsh_tool_lsp.meaning.calls.sites import holder_of, may_run_something
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.unwritten.takers import Needing, takers_at

_MAX_HOLDERS = 6
"""How many variables and parameters in a row a function is followed through."""


class StoredFunctions:
    def __init__(self, inquiry: Inquiry, graph: Graph, classes: Classes) -> None:
        self._inquiry, self._files, self._graph, self._classes = inquiry, inquiry.files, graph, classes
        self._uses: dict[Declaration, list[Occurrence]] = {}

    async def into(self, written: Edge) -> list[Edge]:
        """For a place that uses a function as a value, or calls it in a function with no name.

        A parameter's call counts only after a store. Until then, the step from `written` itself is the way.
        """
        value = _value_of(written)
        if value is None:
            return []
        handed = "is handed over" if written.how is How.PASSED else "is called by what is handed over"
        why = f"{handed} at {self._files.some_lines([value])}"
        edges, seen = list[Edge](), set[Declaration]()
        values: list[tuple[Sequence[Occurrence], Declaration | None]] = [([value], None)]
        for _ in range(_MAX_HOLDERS):
            reached = {holder: store for places, store in values for holder in await self._holders_after(places)}
            values = []
            for holder in (each for each in reached if each not in seen):
                seen.add(holder)
                uses, store = await self._uses_of(holder), reached[holder] if _is_local(holder) else holder
                if store:
                    detour = Detour(holder.name, f"{why}, and kept in {store.qualified[:200]}")
                    calls = (each for each in uses if each.role.called)
                    edges += (Edge(holder_of(each.role), each, written.callee, How.STORED, detour) for each in calls)
                values.append(([each for each in uses if not each.role.called], store))
        return edges

    async def _holders_after(self, places: Sequence[Occurrence]) -> list[Declaration]:
        """The variables and parameters that have a value next."""
        inquiry, found = self._inquiry, await joined_in_thread(destinations_of, places)
        kept = [each for each in found if each.way in (Passing.ARGUMENT, Passing.HELD)]
        if not kept:
            return []
        takers = await takers_at(self._files, inquiry.servers, inquiry.budget, self._classes, kept, Needing.CODE)
        inquiry.budget.check()
        return [each for each in takers.holders if each.sort in (Sort.VARIABLE, Sort.PARAMETER)]

    async def _uses_of(self, holder: Declaration) -> list[Occurrence]:
        if holder not in self._uses:
            if _is_local(holder):
                self._uses[holder] = await in_thread(lambda _: self._local_uses(holder))
            else:
                places = [each for each in await self._graph.places_of([holder.name]) if may_run_something(each.role)]
                resolved = await self._graph.resolve(places, self._inquiry.budget)
                self._inquiry.budget.check()
                self._uses[holder] = [each.site for each in resolved if _may_mean(each, holder)]
        return self._uses[holder]

    def _local_uses(self, holder: Declaration) -> list[Occurrence]:
        """It blocks."""
        start, end = holder.scope or holder.extent
        places = (
            each for each in self._files.document(holder.path).occurrences(holder.name) if start <= each.start < end
        )
        return [each for each in places if may_run_something(each.role) and not each.role.member]


def _is_local(holder: Declaration) -> bool:
    return holder.scope is not None and not holder.is_member


def _value_of(edge: Edge) -> Occurrence | None:
    """The name of the callee as a value, or the outermost function with no name that calls it."""
    if edge.callee.sort is not Sort.FUNCTION:
        return None
    if edge.how is How.PASSED:
        return edge.site
    value = None
    for each in ancestors(edge.site.role.inside) if edge.how.is_sure else ():
        if each == edge.caller:
            break
        if each.sort is Sort.FUNCTION:
            value = Occurrence(edge.site.document, *each.extent)
    return value


def _may_mean(resolved: Resolved, holder: Declaration) -> bool:
    """A field may be given a value at several places, and a server names any of them."""
    meanings = [each for each in resolved.meanings.values() if each]
    if not meanings:
        return resolved.site.path == holder.path
    if any(isinstance(each, Declaration) for each in meanings):
        return any(isinstance(each, Declaration) and each.identity == holder.identity for each in meanings)
    return any(each.path == holder.path for each in meanings)
