"""The parameters of a function, from the node that `declarations.scm` captures as `@parameters`."""

import sys
from collections.abc import Collection, Iterator

from tree_sitter import Node

from dsh_tool_lsp.code.languages.words import spaced
from dsh_tool_lsp.code.source.tree import ParseTree


def parameters_in(tree: ParseTree, listing: Node) -> tuple[str, ...]:
    """As they are written. Where they tell overloads apart, only their types."""
    if tree.language.names.overloads:
        return tuple(map(sys.intern, _types_in(tree, listing)))
    return tuple(sys.intern(tree.of(each)) for each in listing.named_children if not each.is_extra)


def _types_in(tree: ParseTree, listing: Node) -> list[str]:
    """Some grammars make several nodes of one parameter, so the commas part them."""
    if not listing.named_child_count:
        return []
    untyped = {node.id for captures in tree.declaring_in(listing) for node in captures.get("untyped", ())}
    parameters: list[list[Node]] = [[]]
    for child in listing.children[1:-1]:
        if child.type == ",":
            parameters.append([])
        else:
            parameters[-1] += _tokens(child, untyped)
    return [spaced(" ".join(map(tree.of, tokens))) for tokens in parameters if tokens]


def _tokens(top: Node, left_out: Collection[int]) -> Iterator[Node]:
    waiting = [top]
    while waiting:
        node = waiting.pop()
        if node.id in left_out or node.is_extra:
            continue
        if node.child_count:
            waiting += reversed(node.children)
        else:
            yield node
