"""A parsed file, and a store of the latest ones."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from pkgutil import resolve_name

from tree_sitter import Language, Node, Parser, Query, QueryCursor

from dsh_tool_lsp.syntax.grammars import Grammar

_NOT_PLAIN = re.compile(r"[^\x00-\x7f]|\r(?!\n)")
_PIECE_BYTES = 1 << 14
_KEPT_CHARACTERS = 1 << 20  # a tree takes some thirty times its text


@cache
def _language(loader: str) -> Language:
    return Language(resolve_name(loader)())


@cache
def _query(loader: str, types: str) -> Query:
    return Query(_language(loader), f"[{' '.join(f'({name})' for name in types.split())}] @found")


@cache
def kinds(listed: str) -> dict[str, set[str]]:
    """A field of a grammar, as the fields that it names for each node type."""
    parsed: dict[str, set[str]] = {}
    for entry in listed.split():
        name, _, field = entry.partition(".")
        parsed.setdefault(name, set()).update(filter(None, [field]))
    return parsed


def stands(node: Node, parent: Node, listed: str) -> bool:
    """Whether a node is in its parent in one of the listed ways."""
    fields = kinds(listed).get(parent.type)
    return fields is not None and (not fields or any(node in parent.children_by_field_name(name) for name in fields))


class Tree:
    """Other characters are parsed as an ASCII letter, so a node's byte offsets index the text. Making one blocks."""

    def __init__(self, text: str, grammar: Grammar) -> None:
        self.text, self.grammar = text, grammar
        plain = text if text.isascii() and "\r" not in text else _NOT_PLAIN.sub(_stand_in, text)
        data = (re.sub(grammar.hidden, lambda match: " " * len(match[0]), plain) if grammar.hidden else plain).encode()
        # The parser holds the interpreter's lock. Reading piece by piece lets the event loop run in between.
        parsed = Parser(_language(grammar.loader)).parse(lambda at, _: data[at : at + _PIECE_BYTES])
        assert parsed
        self.root = parsed.root_node

    def of(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def path_to(self, start: int, end: int) -> list[Node]:
        """The smallest node that covers a span, then each that holds it."""
        leaf, path = self.root.descendant_for_byte_range(start, end) or self.root, [self.root]
        while path[-1] != leaf and (child := path[-1].child_with_descendant(leaf)):
            path.append(child)
        return path[::-1]

    def all(self, types: str) -> Iterator[Node]:
        if types:
            yield from QueryCursor(_query(self.grammar.loader, types)).captures(self.root).get("found", ())


def _stand_in(match: re.Match[str]) -> str:
    return "\n" if match[0] == "\r" else " " if match[0].isspace() else "x"


class Trees:
    """By the whole text, so never stale."""

    def __init__(self) -> None:
        self._trees: dict[tuple[str, str], Tree] = {}
        self._size = 0
        self._lock = threading.Lock()

    def has(self, text: str, grammar: Grammar) -> bool:
        return (grammar.loader, text) in self._trees

    def of(self, text: str, grammar: Grammar) -> Tree:
        key = grammar.loader, text
        tree = self._trees.get(key) or Tree(text, grammar)
        with self._lock:
            self._size += 0 if self._trees.pop(key, None) else len(text)
            self._trees[key] = tree
            while self._size > _KEPT_CHARACTERS:
                self._size -= len(self._trees.pop(next(iter(self._trees))).text)
        return tree
