"""The classes that a file declares, with the bases that they name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from dsh_lsp import Position
from dsh_lsp.kit.grid import positions_of
from dsh_tool_lsp.syntax.tree import Tree, kinds

_NO_BASE = re.compile(r"(type|template)_argument\w*|keyword_argument|\w*comment|access_specifier|use_list")
_QUALIFIED = re.compile(r"attribute|member_expression|(scoped|nested)_type_identifier|qualified_\w+")
_RENAMED = re.compile(r"(?:import|use|[,{(\\:]|^)\s*([A-Z]\w*) as ([A-Z_]\w*)", re.MULTILINE)
_NAME = re.compile(r"\w*identifier|name|word")
_NAMING_FIELDS = ("name", "declarator", "field", "method")


class Class(NamedTuple):
    """`start` is its offset, which tells it from the file's others. A Rust `impl` is a class with its trait as base."""

    name: str
    start: int
    position: Position
    bases: tuple[tuple[str, Position], ...]
    methods: frozenset[str]
    structural: bool


def name_node(node: Node) -> Node | None:
    """The name of a class, a function or a namespace."""
    if node.type == "impl_item":
        return next(_names(node.child_by_field_name("type")), None)
    if node.type == "function_body" and node.prev_named_sibling:  # Dart's follows its signature
        node = node.prev_named_sibling
    if node.type == "method_signature" and not node.child_by_field_name("name") and node.named_children:
        node = node.named_children[-1]
    while inner := next(filter(None, map(node.child_by_field_name, _NAMING_FIELDS)), None) or _referred(node):
        node = inner
    if _NAME.fullmatch(node.type):
        return node
    return (
        next((child for child in node.named_children if child.type == "identifier"), None)
        if "mixin" in node.type
        else None
    )


def _referred(node: Node) -> Node | None:
    return node.named_children[-1] if node.type == "reference_declarator" and node.named_children else None


def is_structural(tree: Tree, node: Node) -> bool:
    interfaces, inner = kinds(tree.grammar.interfaces), node.child_by_field_name("type")
    if node.type in interfaces or (inner and inner.type in interfaces):
        return True
    return any(tree.of(base) == "Protocol" for base in _bases(tree, node))


def classes_of(tree: Tree) -> list[Class]:
    parts = [(node, name_node(node) or node, list(_bases(tree, node))) for node in tree.all(tree.grammar.classes)]
    offsets = sorted({each.start_byte for _, name, bases in parts for each in (name, *bases)})
    renamed = {alias: name for name, alias in _RENAMED.findall(tree.text)} if parts and " as " in tree.text else {}
    at = dict(zip(offsets, positions_of(tree.text, offsets), strict=True))
    return [
        Class(
            "" if name == node or node.type == "impl_item" else tree.of(name),
            node.start_byte,
            at[name.start_byte],
            tuple((renamed.get(tree.of(base), tree.of(base)), at[base.start_byte]) for base in bases),
            frozenset(_methods(tree, node)),
            is_structural(tree, node),
        )
        for node, name, bases in parts
        if node.child_by_field_name("body") or "specifier" not in node.type  # C's `struct s` alone declares nothing
    ]


def _members(node: Node) -> list[Node]:
    body = node.child_by_field_name("value" if node.type == "type_alias_declaration" else "body")
    return [member.child_by_field_name("definition") or member for member in body.named_children] if body else []


def _methods(tree: Tree, node: Node) -> Iterator[str]:
    return (tree.of(name_node(member)) for member in _members(node) if member.type in kinds(tree.grammar.functions))


def _bases(tree: Tree, node: Node) -> Iterator[Node]:
    yield from _names(node.child_by_field_name("trait"))
    for decorator in node.parent.named_children if node.parent and node.parent.type == "decorated_definition" else ():
        if decorator.type == "decorator" and tree.of(decorator).endswith(".register"):  # of Python's abstract classes
            yield from _names(decorator.named_children[0].child_by_field_name("object"))
    heritage = kinds(tree.grammar.heritage)
    for part in node.named_children + (_members(node) if "use_declaration" in heritage else []):
        if part.type in heritage:
            yield from _names(part)


def _names(top: Node | None) -> Iterator[Node]:
    """The last part of each name in a list of types, without their type arguments."""
    waiting = [top] if top else []
    while waiting:
        node = waiting.pop()
        if _QUALIFIED.fullmatch(node.type):
            waiting += node.named_children[-1:]
        elif node.type == "subscript":
            waiting += node.named_children[:1]
        elif _NAME.fullmatch(node.type):
            yield node
        elif not _NO_BASE.fullmatch(node.type):
            waiting += reversed(node.named_children)
