"""The part that one occurrence of a name plays."""

import re
from typing import Literal, NamedTuple

from tree_sitter import Node

from dsh_tool_lsp.syntax.classes import is_structural, name_node
from dsh_tool_lsp.syntax.grammars import CPP, GO, PYTHON, RUST
from dsh_tool_lsp.syntax.tree import Tree, kinds, stands

Declared = Literal["", "type", "function", "variable", "parameter"]

_CALLED = re.compile(r"\s*(<[\w\s,.<>?]*>)?\(")
_DOT = re.compile(r"(?<!\.)\.\s*\Z")
_GO_DIRECTIVE = re.compile(r"//(go:linkname|export) ")
_PROPERTY_MARKS = ("accessibility_modifier", "override_modifier", "readonly")  # TypeScript's constructor(public a)
_RUST_CONDITION = re.compile(r"#\[\s*cfg\b")


class Owner(NamedTuple):
    """The class of a member. `start` is None where the member is declared apart from it."""

    name: str
    start: int | None
    structural: bool = False


class Role(NamedTuple):
    """With no grammar, nothing is known, and every field has its default."""

    text: Literal["", "a comment", "a string"] = ""
    reserved: bool = False
    declares: Declared = ""
    containers: tuple[str, ...] = ()
    owner: Owner | None = None
    scope: tuple[int, int] | None = None
    """The offsets of the innermost function around it, unless a class lies between."""
    is_local: bool = False
    """Whether it declares what cannot be named outside that function."""
    accessed: bool = False
    dotted: bool = False
    """Whether a dot stands before it, which shows in a macro too."""
    called: bool = False
    as_type: bool = False
    """Whether only a type or a module can stand there."""
    keyword_of: str = ""
    """For the name of an argument, the function that is called."""
    imported: bool = False
    shorthand: bool = False
    conditional: bool = False
    in_macro: bool = False
    lines: tuple[int, int] | None = None
    """The first and the last of a declaration, from zero."""
    private: bool = False
    """C's `static`."""
    sound: bool = False
    """Whether the code around it parsed, so that what is false here can be relied on."""


def role_at(tree: Tree, start: int, end: int) -> Role:
    grammar, path = tree.grammar, tree.path_to(start, end)
    types = {node.type for node in path}
    if text := _text(tree, path, start, end):
        return Role(text=text)
    in_macro, sound = not types.isdisjoint(kinds(grammar.macros)), _is_sound(tree, path)
    depth, accessed = 0, False
    while depth + 2 < len(path):
        if stands(path[depth], path[depth + 1], grammar.accesses):
            accessed = True
        elif not stands(path[depth], path[depth + 1], grammar.wrappers):
            break
        depth += 1
    node, parent = path[depth], path[min(depth + 1, len(path) - 1)]
    declares = _declared(tree, node, parent)
    # `self.x = 1` declares, but only the server can tell whose member it is.
    around = [each for each in path[1:] if not (declares and _holds_as_name(each, start))]
    containers, owner, scope = _surroundings(tree, around, through_functions=accessed and bool(declares))
    if declares and (named := _named_owner(tree, path, depth)):
        containers, owner = (*containers, named), Owner(named, None)
    if declares == "parameter":
        owner, scope = None, scope or (parent.start_byte, parent.end_byte)
    is_keyword = stands(node, parent, grammar.keywords)
    calls = stands(node, parent, grammar.calls)
    return Role(
        reserved=not path[0].is_named and sound and not in_macro,
        declares="" if accessed and declares != "function" else declares,
        containers=containers,
        owner=owner if declares else None,
        scope=scope,
        is_local=bool(declares and scope and not owner and not accessed)
        and (declares == "parameter" or parent.type in kinds(grammar.locals)),
        accessed=accessed,
        dotted=_is_dotted(tree, start),
        called=calls or (not declares and (in_macro or not grammar.calls) and bool(_CALLED.match(tree.text, end))),
        as_type=path[0].type == "type_identifier"
        or (tree.text.startswith("::", end) and not tree.text.startswith("::<", end)),
        keyword_of=_callee(tree, path) if is_keyword else "",
        imported=not types.isdisjoint(kinds(grammar.imports)),
        shorthand=any(each.type in kinds(grammar.shorthands) for each in path[:2]),
        conditional=any(_is_conditional(tree, each) for each in path),
        in_macro=in_macro,
        lines=_lines(tree, path[depth:]) if declares else None,
        private=grammar is CPP and any(tree.of(each.child(0)) == "static" for each in path[1:-1] if each.child_count),
        sound=sound and not in_macro,
    )


def _is_sound(tree: Tree, path: list[Node]) -> bool:
    """An error anywhere may move a declaration out of its class. In C, macros cause so many that near ones count."""
    if tree.grammar is not CPP:
        return not tree.root.has_error
    return not any(node.type == "ERROR" or _is_misread(node) for node in path)


def _is_misread(node: Node) -> bool:
    """A macro before a class or a namespace makes it look like a function with no parameters."""
    declarator = node.child_by_field_name("declarator") if node.type == "function_definition" else None
    return declarator is not None and declarator.type in ("identifier", "field_identifier")


def _text(tree: Tree, path: list[Node], start: int, end: int) -> Literal["", "a comment", "a string"]:
    grammar, leaf, types = tree.grammar, path[0], [node.type for node in path]
    if leaf.type in kinds(grammar.comments):
        return "" if grammar is GO and _GO_DIRECTIVE.match(tree.text, leaf.start_byte) else "a comment"
    if leaf.type == "preproc_arg":  # a macro's body is one token to the grammar
        body = Tree(tree.of(leaf).replace("#", " "), grammar)
        inner = body.path_to(start - leaf.start_byte, end - leaf.start_byte)
        return "" if inner[0].type == leaf.type else _text(body, inner, 0, 0)
    if leaf.type not in kinds(grammar.strings) or types[1:2] == ["ERROR"]:
        return ""
    if grammar is PYTHON and "type" in types:  # an annotation in quotes
        return ""
    if grammar is RUST and "token_tree" in types:  # {name}, {name:?} and {:name$}
        before, after = tree.text[start - 1], tree.text[end : end + 1]
        return "" if (before == "{" and after in ("}", ":")) or after == "$" else "a string"
    return "a string"


def _is_dotted(tree: Tree, start: int) -> bool:
    """A comment's full stop does not count."""
    dot = _DOT.search(tree.text, max(start - 80, 0), start)
    if dot is None or dot.start() + 1 == start:
        return dot is not None
    return not _text(tree, tree.path_to(dot.start(), dot.start() + 1), dot.start(), dot.start() + 1)


def _declared(tree: Tree, node: Node, parent: Node) -> Declared:
    grammar = tree.grammar
    if not node.is_named or node.type == "type":
        return ""
    if stands(node, parent, grammar.type_names):
        return "type"
    if parent.type in kinds(grammar.classes) and parent.child_by_field_name("body") and node == name_node(parent):
        return "" if parent.type == "impl_item" else "type"
    if stands(node, parent, grammar.function_names):
        return "variable" if node.type == "parenthesized_declarator" else "function"
    if stands(node, parent, grammar.parameters):
        return "variable" if any(child.type in _PROPERTY_MARKS for child in parent.children[:3]) else "parameter"
    return "variable" if stands(node, parent, grammar.variables) else ""


def _lines(tree: Tree, path: list[Node]) -> tuple[int, int]:
    whole = next((node for node in path[1:] if "declarator" not in node.type), path[-1])
    body = whole.next_named_sibling  # Dart's follows its signature
    end = (body if body and body.type == "function_body" else whole).end_point
    return whole.start_point.row, end.row - (not end.column)  # a #define takes in its line break


def _holds_as_name(node: Node, offset: int) -> bool:
    name = name_node(node)
    return name is not None and name.start_byte <= offset < name.end_byte


def _surroundings(
    tree: Tree, around: list[Node], *, through_functions: bool
) -> tuple[tuple[str, ...], Owner | None, tuple[int, int] | None]:
    grammar, containers = tree.grammar, []
    owner, scope = None, None
    for node in around:
        is_class = node.type in kinds(grammar.classes)
        is_function = node.type in kinds(grammar.functions) and not _is_misread(node)
        if is_class or is_function or node.type in kinds(grammar.namespaces):
            containers += _names_of(tree, node)
        if is_class and owner is None and (scope is None or through_functions):
            owner = Owner(tree.of(name_node(node)), node.start_byte, is_structural(tree, node))
        elif is_function and scope is None and owner is None:
            scope = node.start_byte, node.end_byte
    return tuple(filter(None, reversed(containers))), owner, scope


def _names_of(tree: Tree, node: Node) -> list[str]:
    """A container's name, then its receiver's. A function with none goes by the variable that it is assigned to."""
    name = name_node(node)
    if name is None and node.parent and node.parent.type in ("variable_declarator", "public_field_definition"):
        name = node.parent.child_by_field_name("name")
    parents = [name, name.parent] if name and name.parent else []
    return [tree.of(name), _named_owner(tree, parents, 1)]


def _named_owner(tree: Tree, path: list[Node], depth: int) -> str:
    """The class of Go's `func (c *Cart) Total()` and of C++'s `int Cart::total()`."""
    if len(path) > 1 and path[1].type == "method_declaration" and (receiver := path[1].child_by_field_name("receiver")):
        return "".join(re.findall(r"(\w+)\s*(?:\[.*)?\)$", tree.of(receiver), re.DOTALL))
    scopes = (node.child_by_field_name("scope") for node in path[1 : depth + 1] if node.type == "qualified_identifier")
    return tree.of(next(scopes, None)).partition("<")[0]


def _callee(tree: Tree, path: list[Node]) -> str:
    function = path[3].child_by_field_name("function") if len(path) > 3 else None
    return tree.of(function and (function.child_by_field_name("attribute") or function))[:200] or "?"


def _is_conditional(tree: Tree, node: Node) -> bool:
    if tree.grammar is RUST:
        while (before := node.prev_named_sibling) and before.type in ("attribute_item", "line_comment"):
            if _RUST_CONDITION.match(tree.text, before.start_byte):
                return True
            node = before
        return False
    if node.type not in kinds(tree.grammar.conditionals):
        return False
    first = node.named_child(1) if node.type == "preproc_ifdef" and node.named_child_count > 1 else None
    return not (first and tree.of(first.child_by_field_name("name")) == tree.of(node.child_by_field_name("name")))
