"""The steps from and to each function, of every kind. Each is worked out once for all the rounds of a search."""

from collections.abc import Hashable, Sequence

from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.calls import calls_in
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.calls.comebacks import Comeback, Comebacks
from dsh_tool_lsp.meaning.calls.crossings import Crossings
from dsh_tool_lsp.meaning.calls.graph import Edge, Graph, How
from dsh_tool_lsp.meaning.calls.inside_libraries import LibraryInsides
from dsh_tool_lsp.meaning.calls.registrations import Registrations
from dsh_tool_lsp.meaning.calls.stored import StoredFunctions
from dsh_tool_lsp.meaning.calls.territory import Territory
from dsh_tool_lsp.meaning.calls.unions import Unions
from dsh_tool_lsp.meaning.inquiry import Inquiry


class Steps:
    def __init__(self, inquiry: Inquiry, language: Language, territory: Territory) -> None:
        self._files, self.territory = inquiry.files, territory
        self.graph = Graph(inquiry, language, territory)
        self.registrations = Registrations(inquiry, self.graph)
        kinship, insides = inquiry.kinship(language, inquiry.budget.most()), LibraryInsides(inquiry)
        self._comebacks = Comebacks(inquiry.files, kinship, insides, language)
        self._crossings = Crossings(inquiry, self.graph, kinship.classes, insides)
        self._stored = StoredFunctions(inquiry, self.graph, kinship.classes)
        self._unions = Unions(inquiry, self.graph, kinship)
        self._out: dict[Hashable, list[Edge]] = {}
        self._into: dict[Hashable, list[Edge]] = {}
        self._detours: dict[Hashable, list[Edge]] = {}
        self._has_work: dict[Occurrence, bool] = {}
        self.comebacks: dict[Hashable, Comeback] = {}
        """Of the functions whose detours were sought: those that a library may call."""
        self.passings: dict[Hashable, list[Occurrence]] = {}
        """For each of the same, where it is used as a value."""

    async def out_of(self, callers: Sequence[Declaration]) -> list[Edge]:
        key = self.graph.key
        if new := {key(each): each for each in callers if key(each) not in self._out}:
            edges = await self.graph.out_of(new.values())
            self._out |= {each: [] for each in new}
            for edge in edges:
                if edge.caller and key(edge.caller) in new and self.territory.has(edge.callee.path):
                    self._out[key(edge.caller)].append(edge)
        return [edge for each in callers for edge in self._out[key(each)]]

    async def into(self, callees: Sequence[Declaration]) -> list[Edge]:
        key = self.graph.key
        if new := {key(each): each for each in callees if key(each) not in self._into}:
            edges = await self.graph.into(new.values())
            self._into |= {each: [] for each in new}
            for edge in edges:
                self._into[key(edge.callee)].append(edge)
        return [edge for each in callees for edge in self._into[key(each)]]

    async def replaces_work(self, edge: Edge) -> bool:
        """For a step to an override: whether the member that the call names is more than a placeholder."""
        if edge.site not in self._has_work:
            named = [each.callee for each in await self.graph.edges_at([edge.site]) if each.how is How.CALL]
            self._has_work[edge.site] = await in_thread(lambda _: any(map(self._makes_calls, named)))
        return self._has_work[edge.site]

    def _makes_calls(self, function: Declaration) -> bool:
        """One call may only raise an error. It blocks."""
        return len(calls_in(self._files.document(function.path), function.offset, function.extent[1])) > 1

    async def detours_to(self, callee: Declaration) -> list[Edge]:
        """Through a library, an event, a store or a union of types. They can be found only from this end."""
        key = self.graph.key(callee)
        if key not in self._detours:
            written, edges = await self.into([callee]), await self._unions.into(callee)
            is_called = any(each.how.is_sure and each.caller != callee for each in (*written, *edges))
            if comeback := await self._comebacks.to(callee, is_called=is_called):
                self.comebacks[key] = comeback
                edges += await self._crossings.into(comeback)
            passings = [each for each in written if each.how is How.PASSED]
            self.passings[key] = [each.site for each in passings]
            by_keys = await self._by_registrations(callee, passings, is_called=is_called)
            if not by_keys:  # the store of an event's handlers is called for every other event too
                edges += [edge for each in written for edge in await self._stored.into(each)]
            self._detours[key] = edges + by_keys
        return self._detours[key]

    async def _by_registrations(self, callee: Declaration, passings: Sequence[Edge], *, is_called: bool) -> list[Edge]:
        edges = []
        for each in await self.registrations.of(callee, passings):
            edges += await self.registrations.into(each)
            if not self._files.is_own(each.keeper.path) and not is_called:
                why = f"is handed to {each.keeper.qualified} at {self._files.some_lines([each.call])}"
                self.comebacks.setdefault(self.graph.key(callee), Comeback(callee, why))
        return edges
