"""The heads of a file's declarations, from the matches of `heads.scm`. docs/languages.md lists the captures."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from dsh_tool_lsp.code.languages.values import Declaration, Head, Span
from dsh_tool_lsp.code.source.facts import windows
from dsh_tool_lsp.code.source.tree import ParseTree, span_of


def heads_of(tree: ParseTree, declarations: Iterable[Declaration]) -> dict[int, Head]:
    """By the offsets of their names."""
    finder = _HeadFinder(tree)
    return {each.offset: finder.head_of(each) for each in declarations if each.name}


class _HeadFinder:
    def __init__(self, tree: ParseTree) -> None:
        self._tree = tree
        self._captures: defaultdict[int, set[str]] = defaultdict(set)
        """By the id of the node."""
        self._bodies, asides, required = set[Span](), set[Span](), set[int]()
        for window in windows(0, len(tree.text)):
            for captures in tree.heading(window):
                for capture, nodes in captures.items():
                    for node in nodes:
                        self._captures[node.id].add(capture)
                self._bodies.update(map(span_of, captures.get("body", ())))
                asides.update(map(span_of, captures.get("aside", ())))
                required.update(each.start_byte for each in captures.get("required", ()))
        self._left_out, self._required = sorted(self._bodies | asides), sorted(required)

    def head_of(self, declaration: Declaration) -> Head:
        """It takes in what stands around the name, up to the body that holds the declaration."""
        (start, end), name = declaration.extent, declaration.offset
        modifiers = set[str]()
        node = self._tree.root.descendant_for_byte_range(name, name + len(declaration.name))
        while node and self._captures.get(node.id, set()).isdisjoint(["body", "aside"]):
            captures = self._captures.get(node.id, set())
            modifiers.update(each.removeprefix("modifier.") for each in captures if each.startswith("modifier."))
            if "whole" in captures:
                start = min(start, node.start_byte)
            node = node.parent
        pieces, has_body = list[Span](), False
        for index in range(bisect_left(self._left_out, (start,)), bisect_left(self._left_out, (end,))):
            first, last = span = self._left_out[index]
            if last > start and not first <= name < last:
                pieces.append((start, first))
                start = last
                has_body |= span in self._bodies
        pieces.append((start, end))
        text = "".join(self._tree.text[slice(*each)] for each in pieces)
        return Head("".join(text.split()), frozenset(modifiers), has_body, sum(map(self._required_in, pieces)))

    def _required_in(self, piece: Span) -> int:
        return max(bisect_left(self._required, piece[1]) - bisect_left(self._required, piece[0]), 0)
