"""The matches of a query, by node and by capture."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from tree_sitter import Node

from dsh_tool_lsp.code.source.tree import Captures


class NodeMarks:
    def __init__(self, matches: Iterable[Captures]) -> None:
        self._marks = defaultdict[int, set[str]](set)
        self._nodes = defaultdict[str, dict[int, Node]](dict)
        for match in matches:
            for capture, nodes in match.items():
                for node in nodes:
                    self._marks[node.id].add(capture)
                    self._nodes[capture][node.id] = node

    def marks(self, node: Node) -> Collection[str]:
        return self._marks.get(node.id, ())

    def nodes(self, capture: str) -> list[Node]:
        """Each once, in the order of the matches."""
        return list(self._nodes[capture].values())
