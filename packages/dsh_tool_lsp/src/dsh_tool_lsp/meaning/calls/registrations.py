"""The steps to a function that is handed over as a value, from the calls that may make its keeper run it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import longest_word, name_spans
from dsh_tool_lsp.code.source.destinations import Passing, destinations_of
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.leads import decorators_of
from dsh_tool_lsp.code.source.tree import span_of
from dsh_tool_lsp.meaning.calls.graph import Detour, Edge, Graph, How, Resolved
from dsh_tool_lsp.meaning.calls.sites import holder_of
from dsh_tool_lsp.meaning.inquiry import Inquiry

_QUOTES = "'\"`"


class Handing(NamedTuple):
    """In `app.on("save", store)`, `function` is `store`, `call` is `on`, and `keeper` is what that means."""

    function: Declaration
    call: Occurrence
    keeper: Declaration


class Registrations:
    def __init__(self, inquiry: Inquiry, graph: Graph) -> None:
        self._inquiry, self._files, self._graph = inquiry, inquiry.files, graph

    async def of(self, function: Declaration, passings: Sequence[Edge]) -> list[Handing]:
        """By its decorators, and by those of the places that use it as a value where it is an argument."""
        if function.sort is not Sort.FUNCTION:
            return []
        calls = await in_thread(lambda _: [*self._decorators(function), *(_taker_of(each.site) for each in passings)])
        meant = await self._meant([each for each in calls if each])
        return [Handing(function, call, keeper) for call, keeper in meant.items()]

    async def into(self, registration: Handing) -> list[Edge]:
        """From the calls that give the same key; else, for a library's object, from its other calls."""
        function, call, keeper = registration
        is_own, at = self._files.is_own(keeper.path), self._files.some_lines([call])
        key = await in_thread(lambda _: _key_of(call))
        why = f"is registered for {key[:60]} at {at}"
        firing = await self._of_the_keeper(keeper, await self._calls_with(key)) if key else {}
        if not firing and not is_own and keeper.is_member:
            why = f"is handed to {keeper.qualified} at {at}"
            firing = await self._of_the_keeper(keeper, await self._calls_on(call.receiver))
        how = How.EVENT if is_own else How.LIBRARY
        return [
            Edge(holder_of(site.role), site, function, how, Detour(entered.qualified, why))
            for site, entered in firing.items()
        ]

    async def explained(self, edge: Edge) -> Edge:
        """A step that hands a function to a library says so. Any other stays as it is."""
        if edge.how is not How.PASSED or edge.callee.sort is not Sort.FUNCTION:
            return edge
        taker = await in_thread(lambda _: _taker_of(edge.site))
        for call, meanings, _ in await self._resolved([taker] if taker else []):
            if self._files.are_foreign(list(meanings)):
                detour = Detour(".".join(filter(None, [call.receiver, call.name])), "is handed to it there")
                return edge._replace(site=call, how=How.LIBRARY, detour=detour)
        return edge

    async def _of_the_keeper(self, keeper: Declaration, calls: Sequence[Occurrence]) -> dict[Occurrence, Declaration]:
        """The calls of other members of its class, or of a class to which it passes the work."""
        others = await self._meant([each for each in calls if each.name != keeper.name])
        circle = [keeper]
        if others and self._files.is_own(keeper.path):
            circle += (each.callee for each in await self._graph.out_of([keeper]) if each.how.is_sure)

        def belongs(other: Declaration) -> bool:
            if not self._files.is_own(keeper.path):  # a library spreads one object over several classes
                return other.is_member and not self._files.is_own(other.path)
            return other.sort is Sort.FUNCTION and any(other.is_beside(each) for each in circle)

        return {site: each for site, each in others.items() if belongs(each)}

    async def _calls_with(self, key: str) -> list[Occurrence]:
        documents = await self._graph.writers([longest_word(key)])
        return await joined_in_thread(partial(_calls_with_key, key), documents)

    async def _calls_on(self, receiver: str) -> list[Occurrence]:
        def calls_in(document: Document) -> list[Occurrence]:
            following = (document.name_at(each.end + 1) for each in document.occurrences(receiver))
            return [each for each in following if each and each.receiver == receiver and each.role.called]

        return await joined_in_thread(calls_in, await self._graph.writers([receiver])) if receiver else []

    async def _resolved(self, calls: Sequence[Occurrence]) -> list[Resolved]:
        await self._inquiry.index.roles(calls, self._inquiry.budget)
        resolved = await self._graph.resolve(calls, self._inquiry.budget)
        self._inquiry.budget.check()
        return resolved

    async def _meant(self, calls: Sequence[Occurrence]) -> dict[Occurrence, Declaration]:
        """The first declaration that each name means."""
        resolved = await self._resolved(calls)
        meanings = ((each.site, meaning) for each in resolved for meaning in reversed(each.meanings.values()))
        return {site: meaning for site, meaning in meanings if isinstance(meaning, Declaration)}

    def _decorators(self, function: Declaration) -> list[Occurrence]:
        """Each by its last name. It blocks."""
        home = self._files.document(function.path)
        return [name for each in decorators_of(function, home) if (name := each.last_name)]


def _taker_of(value: Occurrence) -> Occurrence | None:
    """It blocks."""
    return next((each.name for each in destinations_of(value) if each.way is Passing.ARGUMENT), None)


def _key_of(call: Occurrence) -> str:
    """Its first argument as it is written, if that is a string or a constant. It blocks."""
    document, tree = call.document, call.document.tree()
    matches = (each for each in tree.calling((call.start, call.end + 2)) if "argument" in each)
    own = (each for each in matches if any(name.offset == call.start for name in tree.names_in(each["callee"][0])))
    first = min((span_of(node) for each in own for node in each["argument"]), default=None)
    names = [Occurrence(document, *span) for span in name_spans(document.text, *first)] if first else []
    if not first or not names:
        return ""
    is_a_constant = names[-1].name.isupper() and not any(each.role.called for each in names)
    return document.text[slice(*first)] if is_a_constant or all(each.role.text for each in names) else ""


def _calls_with_key(key: str, document: Document) -> list[Occurrence]:
    """It blocks."""
    bare = key.strip(_QUOTES)
    if bare not in document.text:
        return []
    word = longest_word(bare)
    near = (
        each for each in document.occurrences(word) if bare in each.before(len(bare)) + word + each.after(len(bare))
    )
    return [call for call in map(_taker_of, near) if call and _key_of(call).strip(_QUOTES) == bare]
