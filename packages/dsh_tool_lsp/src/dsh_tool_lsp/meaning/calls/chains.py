"""The cheapest chains of calls that begin at some functions, or end there."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.calls.graph import Edge, Graph

MAX_CALLS = 24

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
        edges = await self._edges_of(some) if some else []
        self.is_cut |= len(some) < len(keys)
        self._waiting.difference_update(keys)
        leading_on = {self._nearer(each) for each in edges if each.how.is_sure}
        self.dead_ends += (each for each in some if each.sort is Sort.FUNCTION and graph.key(each) not in leading_on)
        for edge in edges:
            near, far = (edge.caller, edge.callee) if self._is_forward else (edge.callee, edge.caller)
            if near and far and (before := self.reached.get(graph.key(near))):
                self.offer(Reached(far, before.cost + self._cost_of(edge), before.calls + 1, [edge]))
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

    async def _edges_of(self, functions: Sequence[Declaration]) -> list[Edge]:
        return await (self._graph.out_of(functions) if self._is_forward else self._graph.into(functions))

    def _cost_of(self, edge: Edge) -> int:
        return edge.cost

    def _nearer(self, edge: Edge) -> Hashable:
        near = edge.caller if self._is_forward else edge.callee
        return near and self._graph.key(near)


def different_chains(graph: Graph, chains: Sequence[Chain]) -> Iterator[dict[int, Edge]]:
    """The first, and then always the one with the most steps of its own. Each is only those steps, by their numbers.

    One that goes to another function where an earlier one makes the same call is its sibling, and is left out.
    """
    steps, taken = set[Hashable](), dict[Occurrence, Hashable]()

    def ends_of(edge: Edge) -> Hashable:
        return edge.caller and graph.key(edge.caller), graph.key(edge.callee)

    def own_steps(chain: Chain) -> dict[int, Edge]:
        if any(taken.get(each.site) not in (None, graph.key(each.callee)) for each in chain):
            return {}
        return {number: each for number, each in enumerate(chain, 1) if ends_of(each) not in steps}

    chosen = dict(enumerate(chains[0], 1))
    while chosen:
        yield chosen
        steps.update(map(ends_of, chosen.values()))
        taken |= {each.site: graph.key(each.callee) for each in chosen.values()}
        chosen = max(map(own_steps, chains), key=len)
