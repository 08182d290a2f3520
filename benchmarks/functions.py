"""The functions of a file, found without the product, and a way to make each say that it has run."""

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Language, Node, Parser

from benchmarks.cases import Place

_GRAMMARS = {
    ".py": ("tree_sitter_python", "language"),
    ".ts": ("tree_sitter_typescript", "language_typescript"),
    ".go": ("tree_sitter_go", "language"),
    ".rs": ("tree_sitter_rust", "language"),
}


class Function(NamedTuple):
    name: str
    """Empty if it has none."""
    place: Place
    body_line: int
    body_byte: int


def functions_in(root: Path, path: str) -> list[Function]:
    module, grammar = _GRAMMARS[Path(path).suffix]
    parser = Parser(Language(getattr(import_module(module), grammar)()))
    return list(_functions_under(parser.parse((root / path).read_bytes()).root_node, path))


def _functions_under(node: Node, path: str) -> Iterator[Function]:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if re.match("(generator_)?function_|method_de", node.type) and body and body.type.endswith("block"):
        row, column = (name or node).start_point
        text = name.text.decode() if name and name.text else ""
        yield Function(text, Place(path, row + 1, column + 1), body.start_point.row + 1, body.start_byte)
    for child in node.children:
        yield from _functions_under(child, path)


def begin_with(file: Path, statements: Mapping[Function, str]) -> None:
    """Puts a statement at the start of each function's body."""
    data = file.read_bytes()
    for function in sorted(statements, key=lambda each: each.body_byte, reverse=True):
        statement, start = statements[function], function.body_byte
        if data.startswith(b"{", start):
            start += 1
        else:  # a block of Python begins at its first statement
            indentation = data[data.rfind(b"\n", 0, start) + 1 : start].decode()
            statement += "; " if indentation.strip() else f"\n{indentation}"
        data = data[:start] + statement.encode() + data[start:]
    file.write_bytes(data)
