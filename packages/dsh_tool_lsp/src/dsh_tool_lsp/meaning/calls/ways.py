"""The plainest chains of calls between two functions, by a search from both ends.

It goes in rounds, and the first that finds a chain ends it. So no guess is followed while sure steps may do.
"""

import math
from collections.abc import Collection, Hashable, Sequence
from itertools import islice
from typing import NamedTuple

from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.meaning.calls.chains import MAX_CALLS, Chain, Frontier
from dsh_tool_lsp.meaning.calls.comebacks import Comeback
from dsh_tool_lsp.meaning.calls.crossings import GRAVE_DOUBT
from dsh_tool_lsp.meaning.calls.graph import Edge, How
from dsh_tool_lsp.meaning.calls.steps import Steps
from dsh_tool_lsp.meaning.calls.territory import Heartland, WithOutskirts
from dsh_tool_lsp.meaning.inquiry import Inquiry

_SEARCHED_FOR_DETOURS = 40
"""Once all is known that the start calls, so many of the functions that lead to the goal are still looked at."""
_CHAINS_TRIED = 200
_FORWARD_WORK = 2  # to resolve all that a function calls takes longer than to find its callers

_SURE = {How.CALL: 1, How.OVERRIDE: 1}
_DETOURS = {How.EVENT: 4, How.STORED: 4, How.LIBRARY: 4}
_LIKELY = _SURE | _DETOURS | {How.PASSED: 4, How.UNTYPED: 8, How.CALLBACK: 8}
_ANY = _LIKELY | {How.COMMON: 100}
_ONE_COMMON_NAME = 2 * _ANY[How.COMMON]  # a chain with two such guesses says nothing
_COST_OF_A_SPECIAL_CASE = 3


class _Round(NamedTuple):
    steps: Steps
    costs: dict[How, int]
    """Of the kinds of step that it takes."""
    shunned: Declaration | None = None
    """A function that enters a library, and that it seeks a rival to. One in grave doubt is none."""
    dearest: float = math.inf
    """It seeks no chain that costs so much."""


class _Side(Frontier):
    def __init__(self, round_: _Round, ends: Sequence[Declaration], goals: set[Hashable], *, is_forward: bool) -> None:
        super().__init__(round_.steps.graph, ends, is_forward=is_forward)
        self._steps, self._costs, self._shunned = round_.steps, round_.costs, round_.shunned
        self._goals = goals
        self._special_cases: set[Edge] = set()
        self.expanded = 0

    @property
    def work(self) -> int:
        """What it will have done after its next step. The smaller side ends a search that finds nothing."""
        return (self.expanded + len(self.next_ones)) * (_FORWARD_WORK if self._is_forward else 1)

    async def _edges_of(self, functions: Sequence[Declaration]) -> list[Edge]:
        self.expanded += len(functions)
        edges = await (self._steps.out_of(functions) if self._is_forward else self._steps.into(functions))
        if How.LIBRARY in self._costs and not self._is_forward:
            edges += [edge for each in functions for edge in await self._steps.detours_to(each)]
        edges = list(filter(self._takes, edges))
        for edge in (each for each in edges if each.how is How.OVERRIDE):
            if self._graph.key(edge.callee) not in self._goals and await self._steps.replaces_work(edge):
                self._special_cases.add(edge)
        return edges

    def _takes(self, edge: Edge) -> bool:
        if self._shunned and edge.detour and (edge.caller == self._shunned or edge.detour.doubt >= GRAVE_DOUBT):
            return False
        return edge.how in self._costs and edge.caller is not None

    def _cost_of(self, edge: Edge) -> int:
        """An override of a method that does the work itself is the rarer case, unless it was asked for."""
        if edge in self._special_cases:
            return _COST_OF_A_SPECIAL_CASE
        return self._costs[edge.how] + (edge.detour.doubt if edge.detour else 0)


class Ways(NamedTuple):
    """Without a chain, the fields after `cost` say where the search ended, the nearest to the goal first."""

    chains: list[Chain]
    """The plainest first."""
    steps: Steps
    is_finished: bool = True
    cost: int = 0
    is_cut: bool = False
    lacks_detours: bool = False
    reached: Collection[Hashable] = ()
    """From the start."""
    uncalled: Sequence[Declaration] = ()
    """Those that lead to the goal, and that nothing was seen to call."""
    comebacks: Sequence[tuple[Comeback, Chain]] = ()
    """Those that a library may call, each with the steps from there to the goal. None rests on a name alone."""


class Wayfinder:
    def __init__(self, inquiry: Inquiry, language: Language, ends: Sequence[Declaration]) -> None:
        heartland = Heartland(inquiry.files, ends)
        self._near = Steps(inquiry, language, heartland)
        self._far = Steps(inquiry, language, WithOutskirts(inquiry.files, heartland))

    async def between(self, starts: Sequence[Declaration], goals: Sequence[Declaration]) -> Ways:
        ways = await _search(_Round(self._near, _SURE), starts, goals)
        if not ways.chains and ways.is_finished:
            ways = await _search(_Round(self._near, _LIKELY), starts, goals)
            ways.chains.extend(await self._by_another_entry(ways, starts, goals))
        if ways.chains or not ways.is_finished:
            return ways
        last_resorts = [_Round(self._far, _SURE)]
        if not ways.comebacks:  # else a library is the likelier way
            last_resorts.append(_Round(self._near, _ANY, dearest=_ONE_COMMON_NAME))
        for last_resort in last_resorts:
            other = await _search(last_resort, starts, goals)
            if other.chains or not other.is_finished:
                return other
        return ways

    async def _by_another_entry(
        self, ways: Ways, starts: Sequence[Declaration], goals: Sequence[Declaration]
    ) -> list[Chain]:
        """Which call makes a library come back is not known, so the nearest one need not be it."""
        entry = next((each.caller for chain in ways.chains for each in chain if each.how is How.LIBRARY), None)
        if entry is None:
            return []
        others = await _search(_Round(self._near, _SURE | _DETOURS, entry, ways.cost + GRAVE_DOUBT), starts, goals)
        return others.chains


async def _search(round_: _Round, starts: Sequence[Declaration], goals: Sequence[Declaration]) -> Ways:
    steps, has_detours = round_.steps, How.LIBRARY in round_.costs
    keys = set(map(steps.graph.key, goals))
    forward, backward = _Side(round_, starts, keys, is_forward=True), _Side(round_, goals, keys, is_forward=False)

    def meetings() -> dict[Hashable, int]:
        both = ((key, each, backward.reached[key]) for key, each in forward.reached.items() if key in backward.reached)
        costs = {key: one.cost + other.cost for key, one, other in both if 0 < one.calls + other.calls <= MAX_CALLS}
        return {key: cost for key, cost in costs.items() if cost < round_.dearest}

    def next_side() -> _Side | None:
        costs = meetings().values()
        if backward.radius == math.inf:
            return None
        if forward.radius + backward.radius < min(costs, default=round_.dearest):
            return forward if forward.work < backward.work else backward
        lacks_only_detours = has_detours and not costs and not round_.shunned
        return backward if lacks_only_detours and backward.work <= _SEARCHED_FOR_DETOURS else None

    is_finished = True
    try:
        while side := next_side():
            await side.step()
    except OutOfTime:
        is_finished = False
    if costs := meetings():
        return Ways(_cheapest(forward, backward, costs), steps, is_finished, min(costs.values()))
    known = (key for key in backward.reached if key in steps.comebacks)
    tails = ((steps.comebacks[key], next(backward.chains_of(key))) for key in known)
    return Ways(
        [],
        steps,
        is_finished,
        is_cut=forward.is_cut or (forward.radius < math.inf and backward.is_cut),
        lacks_detours=has_detours and backward.radius < math.inf,
        reached=forward.reached,
        uncalled=backward.dead_ends,
        comebacks=[(each, tail) for each, tail in tails if all(edge.how in _SURE | _DETOURS for edge in tail)],
    )


def _cheapest(forward: Frontier, backward: Frontier, costs: dict[Hashable, int]) -> list[Chain]:
    lowest, found = min(costs.values()), dict[Chain, None]()
    for key in (key for key, cost in costs.items() if cost == lowest):
        joined = ((*first, *second) for first in forward.chains_of(key) for second in backward.chains_of(key))
        found |= dict.fromkeys(islice(joined, _CHAINS_TRIED))

    def order(chain: Chain) -> tuple[int, int, list[tuple[str, int, Declaration]]]:
        doubt = sum(each.detour.doubt for each in chain if each.detour)
        overrides = sum(each.how is How.OVERRIDE for each in chain[:-1])
        return doubt, overrides, [(each.site.path, each.site.start, each.callee) for each in chain]

    return sorted(found, key=order)
