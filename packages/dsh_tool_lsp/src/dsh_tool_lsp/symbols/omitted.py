"""What a server leaves out of an outline: the declarations in a branch that is off, and C's macros."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from dsh_tool_lsp.symbols.declared import Declared, Document
from dsh_tool_lsp.syntax.grammars import PYTHON
from dsh_tool_lsp.syntax.tree import Tree, kinds

_WORD = re.compile(r"\w+")
_MACROS = ("preproc_def", "preproc_function_def")
_LATER_BRANCHES = ("preproc_else", "preproc_elif", "preproc_elifdef", "else_clause", "elif_clause", "except_clause")
_NAME_CHARACTERS = 200


def omitted(document: Document, listed: Sequence[Declared]) -> Iterator[Declared]:
    """A branch counts as off if the server lists nothing in it. Elsewhere the server knows better than the syntax."""
    tree = document.tree
    if tree is None or not tree.grammar.conditionals:
        return
    grammar, starts = tree.grammar, sorted(document.grid.offset(each.position) for each in listed)
    classes = " ".join(f"{name}.name" for name in grammar.classes.split())
    declaring = kinds(f"{classes} {grammar.type_names} {grammar.function_names} {grammar.variables}")
    names = {each.qualified for each in listed}
    for node in sorted(tree.all(" ".join(declaring.keys() - {"for_in_clause"})), key=lambda node: node.start_byte):
        start, end = _branch_of(tree, node)
        if node.type in _MACROS or (end and bisect_left(starts, start) == bisect_left(starts, end)):
            for each in _declared_by(document, node, declaring[node.type]):
                is_reassigned = tree.grammar is PYTHON and each.role.declares == "variable" and each.qualified in names
                if node.type in _MACROS:
                    yield each._replace(kind="macro", containers=())
                elif each.role.sound and not (each.role.scope or each.role.accessed or is_reassigned):
                    names.add(each.qualified)
                    yield each


def _declared_by(document: Document, node: Node, fields: set[str]) -> Iterator[Declared]:
    for name in (child for field in fields for child in node.children_by_field_name(field)):
        end = min(name.end_byte, name.start_byte + _NAME_CHARACTERS)
        yield from document.written(_WORD, span=(name.start_byte, end))


def _branch_of(tree: Tree, node: Node) -> tuple[int, int]:
    """The offsets of the innermost branch around a node, or zeros."""
    for around in tree.path_to(node.start_byte, node.end_byte):
        if around.type in _LATER_BRANCHES or around.type in kinds(tree.grammar.conditionals):
            later = around.child_by_field_name("alternative")
            return around.start_byte, later.start_byte if later else around.end_byte
    return 0, 0
