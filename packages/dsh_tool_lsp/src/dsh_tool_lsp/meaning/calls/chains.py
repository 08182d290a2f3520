"""The shortest chains of calls between two functions, by a search from both ends."""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from dsh_tool_lsp.asking.budget import OutOfTime
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.meaning.calls.graph import Edge, Graph

MAX_CALLS = 12
MAX_CHAINS = 3
_FARTHEST = 1000  # more than any chain costs, and less than the radius of a search that has ended

Chain = tuple[Edge, ...]


class Reached(NamedTuple):
    """`edges` are the last steps of all the cheapest ways to it. A start has none."""

    declaration: Declaration
    cost: int
    calls: int
    edges: list[Edge]


class Frontier:
    """Dijkstra's, in one direction. All the functions of one cost are expanded at once, as a server prefers."""

    def __init__(self, graph: Graph, starts: Sequence[Declaration], *, is_forward: bool) -> None:
        self._graph, self._is_forward = graph, is_forward
        self.reached = {graph.key(each): Reached(each, 0, 0, []) for each in starts}
        self._waiting = set(self.reached)
        self.dead_ends: list[Declaration] = []
        """The functions from which no sure step leads on."""
        self.is_cut = False
        """Whether it has left a function alone because the chain to it was at its longest."""

    @property
    def radius(self) -> float:
        """All that costs less has been expanded."""
        return min((self.reached[key].cost for key in self._waiting), default=math.inf)

    @property
    def next_ones(self) -> list[Hashable]:
        radius = self.radius
        return [key for key, each in self.reached.items() if each.cost == radius and key in self._waiting]

    async def step(self) -> list[Edge]:
        keys, graph = self.next_ones, self._graph
        some = [self.reached[key].declaration for key in keys if self.reached[key].calls < MAX_CALLS]
        edges = await (graph.out_of(some) if self._is_forward else graph.into(some)) if some else []
        self.is_cut |= len(some) < len(keys)
        self._waiting.difference_update(keys)
        leading_on = {self._nearer(each) for each in edges if each.how.is_sure}
        self.dead_ends += (each for each in some if each.sort is Sort.FUNCTION and graph.key(each) not in leading_on)
        for edge in edges:
            near, far = (edge.caller, edge.callee) if self._is_forward else (edge.callee, edge.caller)
            if near and far and (before := self.reached.get(graph.key(near))):
                self.offer(Reached(far, before.cost + edge.cost, before.calls + 1, [edge]))
        return edges

    def offer(self, way: Reached) -> None:
        key = self._graph.key(way.declaration)
        known = self.reached.get(key)
        if known is None or way.cost < known.cost:
            self.reached[key] = way
            self._waiting.add(key)
        elif way.cost == known.cost:
            seen = set(map(self._nearer, known.edges))
            known.edges.extend(each for each in way.edges if self._nearer(each) not in seen)

    def chains_of(self, key: Hashable) -> Iterator[Chain]:
        """Between a start and what was reached, each in the order of its calls."""
        edges = self.reached[key].edges
        if not edges:
            yield ()
        for edge in edges:
            for rest in self.chains_of(self._nearer(edge)):
                yield (*rest, edge) if self._is_forward else (edge, *rest)

    def _nearer(self, edge: Edge) -> Hashable:
        near = edge.caller if self._is_forward else edge.callee
        return near and self._graph.key(near)


class Ways(NamedTuple):
    chains: list[Chain]
    """One more than `MAX_CHAINS`, if there are so many."""
    is_finished: bool
    is_cut: bool
    uncalled: list[Declaration]
    """Those that lead to the goal, and that nothing was seen to call. The nearest come first."""


async def ways_between(graph: Graph, starts: Sequence[Declaration], goals: Sequence[Declaration]) -> Ways:
    """The side with less to do goes next."""
    forward, backward = Frontier(graph, starts, is_forward=True), Frontier(graph, goals, is_forward=False)

    def meetings() -> dict[Hashable, int]:
        both = ((key, each, backward.reached[key]) for key, each in forward.reached.items() if key in backward.reached)
        return {key: one.cost + other.cost for key, one, other in both if 0 < one.calls + other.calls <= MAX_CALLS}

    is_finished = True
    try:
        while forward.radius + backward.radius <= min(meetings().values(), default=_FARTHEST):
            await (forward if len(forward.next_ones) <= len(backward.next_ones) else backward).step()
    except OutOfTime:
        is_finished = False
    costs = meetings()
    found: dict[tuple[Hashable, ...], Chain] = {}
    lowest = min(costs.values(), default=0)
    for key in (key for key, cost in costs.items() if cost == lowest):
        joined = ((*first, *second) for first in forward.chains_of(key) for second in backward.chains_of(key))
        for chain in islice(joined, MAX_CHAINS + 1):
            found.setdefault(tuple(graph.key(each.callee) for each in chain), chain)
    chains = sorted(found.values(), key=lambda chain: [(each.site.path, each.site.start) for each in chain])
    is_cut = forward.is_cut or (forward.radius < math.inf and backward.is_cut)
    return Ways(chains[: MAX_CHAINS + 1], is_finished, is_cut, backward.dead_ends)
