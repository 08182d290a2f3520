"""A file as tree-sitter parses it, and its language's queries."""

import logging
from functools import cache, cached_property
from importlib.resources import files
from pkgutil import resolve_name
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Query, QueryCursor

from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.languages.words import as_ascii, words_in

log = logging.getLogger(__name__)

Captures = dict[str, list[Node]]

_PIECE_BYTES = 1 << 14


class Name(NamedTuple):
    """`qualifiers` are the names that are written before it, as in `Cart::total`."""

    text: str
    offset: int
    qualifiers: tuple[str, ...] = ()


@cache
def grammar_of(loader: str) -> Grammar | None:
    """None if it is not installed. Less is then ruled out."""
    try:
        return Grammar(resolve_name(loader)()) if loader else None
    except (ImportError, AttributeError, ValueError):
        log.debug("the grammar %s cannot be loaded", loader, exc_info=True)
        return None


@cache
def _query(loader: str, module: str, *names: str) -> Query | None:
    grammar = grammar_of(loader)
    assert grammar
    folder = files(".".join(module.split(".")[:4]))
    present = [folder / name for name in names if name and (folder / name).is_file()]
    return Query(grammar, "\n".join(each.read_text("utf-8") for each in present)) if present else None


class ParseTree:
    """Other characters are parsed as an ASCII letter, so that a node's byte offsets index the text."""

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
        data = language.syntax.readable(as_ascii(text)).encode()
        # The parser holds the interpreter's lock. Reading piece by piece lets the event loop run in between.
        parsed = Parser(grammar_of(language.syntax.grammar)).parse(lambda at, _: data[at : at + _PIECE_BYTES])
        assert parsed
        self.root = parsed.root_node

    def of(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]

    def is_whole_around(self, offset: int) -> bool:
        """Whether the statement at the top of the file that holds an offset has parsed, whatever the others have."""
        top = next((each for each in self.root.children if each.start_byte <= offset < each.end_byte), None)
        return top is not None and not (top.has_error or self.root.is_error)

    def declaring(self, span: Span) -> list[Captures]:
        """The matches of `declarations.scm` that touch a span."""
        return self._matches(self._widened(span), "declarations.scm")

    def declaring_in(self, top: Node) -> list[Captures]:
        """Those that lie in one node."""
        return self._matches(span_of(top), "declarations.scm", top=top)

    def _widened(self, span: Span) -> Span:
        """A pattern of two nodes side by side matches only if the span takes in the first."""
        (start, end), detached = span, self.language.syntax.detached_nodes
        node = self.root.descendant_for_byte_range(start, start) if detached else None
        while node:
            if node.type in detached and node.prev_named_sibling:
                start = node.prev_named_sibling.start_byte
            node = node.parent
        return start, end

    def using(self, span: Span) -> list[Captures]:
        """The same for `uses.scm`."""
        return self._matches(span, "uses.scm", self.language.syntax.more_uses)

    def heading(self, span: Span) -> list[Captures]:
        """The same for `heads.scm`."""
        return self._matches(span, "heads.scm")

    def calling(self, span: Span) -> list[Captures]:
        """The same for `calls.scm`."""
        return self._matches(self._widened(span), "calls.scm")

    def importing(self) -> list[Captures]:
        """All matches of `modules.scm`, which a language may lack."""
        return self._matches((0, len(self.text)), "modules.scm")

    def matches(self, span: Span, query: str) -> list[Captures]:
        """Those of a query that only a refactoring needs, by the name of its file. A language may lack it."""
        return self._matches(span, query)

    @cached_property
    def package(self) -> tuple[str, ...]:
        """What the file says that all its names lie in."""
        matches = self._matches((0, len(self.text)), "modules.scm", depth=1)
        written = next((self.of(each["package"][0]) for each in matches if "package" in each), "")
        return tuple(words_in(written))

    def _matches(self, span: Span, *names: str, depth: int | None = None, top: Node | None = None) -> list[Captures]:
        query = _query(self.language.syntax.grammar, type(self.language).__module__, *names)
        if query is None:
            return []
        cursor = QueryCursor(query)
        if depth is not None:
            cursor.set_max_start_depth(depth)
        cursor.set_byte_range(*span)
        return [captures for _, captures in cursor.matches(top or self.root)]

    def names_in(self, top: Node) -> list[Name]:
        """The names that a node stands for: itself, or those that the language's record finds inside it."""
        language, found = self.language, list[Name]()
        waiting: list[tuple[Node, tuple[str, ...]]] = [(top, ())]
        while waiting:
            node, qualifiers = waiting.pop()
            if node.type in language.syntax.name_nodes:
                written = self.of(node)
                if name := language.names.bare(written):
                    found.append(Name(name, node.start_byte + written.index(name), qualifiers))
            elif where := language.syntax.inner_names.get(node.type):
                if qualifying := language.syntax.qualifier_fields.get(node.type):
                    qualifiers += tuple(name for each in _children(node, qualifying) for name in self._path_in(each))
                waiting += ((child, qualifiers) for child in reversed(_children(node, where)))
        return found

    def _path_in(self, qualifier: Node) -> list[str]:
        """Of an expression that is no qualified name, its first word."""
        path = [each for name in self.names_in(qualifier) for each in (*name.qualifiers, name.text)]
        return path or words_in(self.of(qualifier))[:1]


def _children(node: Node, where: str) -> list[Node]:
    if where not in ("all", "first", "last"):
        return node.children_by_field_name(where)
    children = [child for child in node.named_children if not child.is_extra]
    if where == "all":
        return children
    return children[:1] if where == "first" else children[-1:]


def span_of(node: Node) -> Span:
    return node.start_byte, node.end_byte
