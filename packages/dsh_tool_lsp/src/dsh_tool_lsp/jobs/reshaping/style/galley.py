"""A galley is one text with what `layout.scm` says of its nodes."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from tree_sitter import Node

from dsh_tool_lsp.code.languages.lines import indent_at, line_end, line_start
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.captures import NodeMarks
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.tree import span_of


class Galley(NodeMarks):
    """A document that has syntax. Making one blocks."""

    def __init__(self, document: Document) -> None:
        self.document, self.text, self.tree = document, document.text, document.tree()
        super().__init__(self.tree.matches((0, len(self.text)), "layout.scm"))
        self._ordered: dict[str, list[Node]] = {}

    def marked(self, mark: str) -> list[Node]:
        """In the order of the text."""
        if mark not in self._ordered:
            self._ordered[mark] = sorted(self.nodes(mark), key=span_of)
        return self._ordered[mark]

    def marked_in(self, top: Node, mark: str) -> Iterator[Node]:
        """The outermost, which may be the node itself."""
        if mark in self.marks(top):
            yield top
        else:
            for child in top.children:
                yield from self.marked_in(child, mark)

    def of(self, node: Node) -> str:
        return self.tree.of(node)

    def end_of(self, node: Node) -> int:
        """Some nodes take in the end of their line."""
        return node.start_byte + len(self.of(node).rstrip())

    def around(self, offset: int) -> Iterator[Node]:
        """The nodes that hold a character, from the innermost."""
        node = self.tree.root.descendant_for_byte_range(offset, offset + 1)
        while node:
            yield node
            node = node.parent

    def is_statement(self, node: Node) -> bool:
        return node.is_named and node.parent is not None and "block" in self.marks(node.parent)

    def is_aside(self, node: Node) -> bool:
        """Whether it is a comment, or something else that belongs to the statement below it."""
        return "comment" in self.marks(node) or "attachment" in self.marks(node)

    def line_start(self, offset: int) -> int:
        return line_start(self.text, offset)

    def line_end(self, offset: int) -> int:
        return line_end(self.text, offset)

    def before(self, offset: int) -> str:
        """On its line."""
        return self.text[self.line_start(offset) : offset]

    def indent_at(self, offset: int) -> str:
        return indent_at(self.text, offset)

    def lines_in(self, start: int, end: int) -> Iterator[int]:
        """Where the further lines of a span begin, but for those in a string, whose spaces are its content."""
        while (start := self.text.find("\n", start, end) + 1) > 0:
            index = bisect_right(self._strings, (start, 0))
            if not index or self._strings[index - 1][1] <= start:
                yield start

    @cached_property
    def _strings(self) -> Sequence[Span]:
        """The outermost that have several lines."""
        spans: list[Span] = []
        for node in self.marked("text"):
            if "\n" in self.of(node) and (not spans or spans[-1][1] <= node.start_byte):
                spans.append(span_of(node))
        return spans
