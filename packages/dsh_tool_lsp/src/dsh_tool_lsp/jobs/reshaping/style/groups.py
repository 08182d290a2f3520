"""Code as a formatter sees it: text that stays as it is, and groups whose items stand on one line or on several."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.tree import span_of
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley


class Build(Enum):
    LIST = auto()
    """Items between brackets."""
    CHAIN = auto()
    """Operands, with their operators."""
    DROP = auto()
    """A value that may go down to the next line."""
    WRAP = auto()
    """A value that gets parentheses only in order to be broken."""


class Group(NamedTuple):
    """An item holds the comma after it, but the last does not. A bracket that is not written is None."""

    build: Build
    marks: Collection[str]
    span: Span
    items: Sequence["Strand"]
    opening: Span | None = None
    closing: Span | None = None
    comma: Span | None = None
    hugged: int | None = None
    """The item that may be broken while the others stay on the lines of the brackets."""


Strand: TypeAlias = Sequence[Span | Group]
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_FEWEST_CALLS = 3
_OPAQUE = frozenset({"block", "text", "verbatim"})


class Grouper:
    def __init__(self, galley: Galley) -> None:
        self._galley = galley

    def strand(self, node: Node) -> Strand:
        return self._strand([node], is_bracketed=False)

    def _strand(self, nodes: Sequence[Node], *, is_bracketed: bool, is_open: bool = False) -> Strand:
        """`is_open` says that the node is the value of a drop or a wrap, which has been made already."""
        strand, done = list[Span | Group](), nodes[0].start_byte
        for node in nodes:
            for group in self._inside(node, is_bracketed) if is_open else self._groups(node, is_bracketed):
                strand += [(done, group.span[0]), group]
                done = group.span[1]
        strand.append((done, nodes[-1].end_byte))
        return [each for each in strand if isinstance(each, Group) or each[0] < each[1]]

    def _groups(self, node: Node, is_bracketed: bool) -> Iterator[Group]:
        """The outermost of a node."""
        marks, before = self._galley.marks(node), node.prev_sibling
        if "value" in marks and self._follows_space(node) and (wrap := self._wrap(node)):
            yield wrap
        elif "dropping" in marks and before and not self._has_comment([before]):
            value = self._strand([node], is_bracketed=is_bracketed, is_open=True)
            yield Group(Build.DROP, marks, (before.end_byte, node.end_byte), [value])
        else:
            yield from self._inside(node, is_bracketed)

    def _inside(self, node: Node, is_bracketed: bool) -> Iterator[Group]:
        marks, children = self._galley.marks(node), node.children
        if not children or not _OPAQUE.isdisjoint(marks):
            return
        if "list" in marks and (group := self._list(children, marks)):
            yield group
            return
        if (is_bracketed or "bracketed" not in marks) and (chain := self._chain(node)):
            yield chain
            return
        for index, child in enumerate(children):
            if "list.rest" in (own := self._galley.marks(child)):
                rest = self._list(children[index + ("optional" in own) :], own)
                if rest:
                    yield rest
                    return
            yield from self._groups(child, is_bracketed or "list" in marks)

    def _wrap(self, node: Node) -> Group | None:
        marks, children = self._galley.marks(node), node.children
        if "wrappable" in marks:
            return Group(Build.WRAP, marks, span_of(node), [self._strand([node], is_bracketed=True, is_open=True)])
        if "parentheses" in marks and len(children) == 3 and "wrappable" in self._galley.marks(children[1]):
            value = self._strand(children[1:2], is_bracketed=True)
            return Group(Build.WRAP, marks, span_of(node), [value], span_of(children[0]), span_of(children[2]))
        return None

    def _list(self, nodes: Sequence[Node], marks: Collection[str]) -> Group | None:
        """None for one whose lines must stay: it has a comment, a hole or a blank line."""
        if not nodes or self._has_comment(nodes) or ("optional" in marks and not self._follows_space(nodes[0])):
            return None
        span, opening, closing = (nodes[0].start_byte, nodes[-1].end_byte), None, None
        if nodes[0].child_count == 0 and _CLOSING.get(self._galley.of(nodes[0])) == self._galley.of(nodes[-1]):
            opening, closing, nodes = span_of(nodes[0]), span_of(nodes[-1]), nodes[1:-1]
        elif "optional" not in marks:
            return None
        comma = span_of(nodes[-1]) if nodes and self._is_comma(nodes[-1]) else None
        runs = self._runs(nodes[:-1] if comma else nodes)
        gaps = (self._galley.text[one[-1].end_byte : other[0].start_byte] for one, other in pairwise(runs))
        if any(self._is_comma(run[0]) for run in runs) or any(gap.count("\n") > 1 for gap in gaps):
            return None
        if comma and (not runs or self._is_comma(runs[-1][-1])):
            return None
        firsts = [self._galley.marks(run[0]) for run in runs]
        hugged = next((at for at, each in enumerate(firsts) if "hugged" in each and "unhugged" not in each), None)
        return Group(Build.LIST, marks, span, self._items(runs), opening, closing, comma, hugged)

    def _chain(self, node: Node) -> Group | None:
        """Of operators, or of calls that each take the result of the one before."""
        marks = self._galley.marks(node)
        if "chain" not in marks and "fluent" not in marks:
            return None
        links = self._links(node)
        runs = self._runs(links)
        if self._has_comment(links) or ("fluent" in marks and len(runs) < _FEWEST_CALLS):
            return None
        lists = [each for each in links[1:] if "list" in self._galley.marks(each)]
        if "fluent" in marks and len(lists) >= _FEWEST_CALLS and any(self._is_intricate(each) for each in lists):
            marks = {*marks, "broken"}
        return Group(Build.CHAIN, marks, span_of(node), self._items(runs))

    def _is_intricate(self, node: Node) -> bool:
        return next(self._galley.marked_in(node, "intricate"), None) is not None

    def _links(self, node: Node) -> list[Node]:
        """`a + b + c` is one chain, though its first sum is a node of its own."""
        first, *others = node.children
        if "link" in self._galley.marks(node):
            goes_on = "link" in self._galley.marks(first)
        else:
            goes_on = first.type == node.type and self._operator(first) == self._operator(node)
        return [*self._links(first), *others] if goes_on else node.children

    def _operator(self, node: Node) -> str:
        return next((self._galley.of(each) for each in node.children if not each.is_named), "")

    def _runs(self, nodes: Sequence[Node]) -> list[list[Node]]:
        """Parted wherever a line may end."""
        runs: list[list[Node]] = []
        for node in nodes:
            last = runs[-1][-1] if runs else None
            ends_a_run = last is None or self._is_comma(last) or "break.after" in self._galley.marks(last)
            marks = self._galley.marks(node)
            if ends_a_run or "break.before" in marks or ("break.first" in marks and len(runs) == 1):
                runs.append([])
            runs[-1].append(node)
        return runs

    def _items(self, runs: Sequence[Sequence[Node]]) -> list[Strand]:
        return [self._strand(run, is_bracketed=True) for run in runs]

    def _follows_space(self, node: Node) -> bool:
        """If not, its parentheses part it from a keyword."""
        return self._galley.text[node.start_byte - 1].isspace()

    def _is_comma(self, node: Node) -> bool:
        return node.end_byte - node.start_byte == 1 and self._galley.of(node) == ","

    def _has_comment(self, nodes: Sequence[Node]) -> bool:
        return any(each.is_extra or "comment" in self._galley.marks(each) for each in nodes)
