"""The spaces around operators, where a formatter leaves them out in an expression that lies deep in another.

So `f(a + b)` becomes `f(a+b, c)`.
"""

from collections.abc import Iterator

from tree_sitter import Node

from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.states.manuscript import Rewrite

_SIGNS = tuple("*&+-^<!/")


def space_operators(desk: Desk) -> Iterator[Rewrite]:
    """Those that are new, and those whose depth has changed."""
    galley = desk.galley
    for operator in galley.marked("operator"):
        left, right = operator.prev_sibling, operator.next_sibling
        statement = next(filter(galley.is_statement, galley.around(operator.start_byte)), None)
        if not (left and right and statement and desk.is_altered(*statement.byte_range)):
            continue
        former = desk.former(operator)
        is_deep = _is_deep(galley, operator)
        would_fuse = galley.of(right).startswith(_SIGNS)
        if would_fuse or left.end_point[0] != right.start_point[0] or (former and _is_deep(*former) == is_deep):
            continue
        space = "" if is_deep else " "
        for start, end in ((left.end_byte, operator.start_byte), (operator.end_byte, right.start_byte)):
            if galley.text[start:end] != space:
                yield Rewrite(start, end, [space])


def _is_deep(galley: Galley, operator: Node) -> bool:
    depth = 0
    for node in reversed(list(galley.around(operator.start_byte))[1:]):
        marks = galley.marks(node)
        if "afresh" in marks or galley.is_statement(node):
            depth = 0
        is_operand = "operand" in marks and not ("operand.first" in marks and _binds_as_its_parent(galley, node))
        depth += is_operand + ("deeper" in marks) + ("index" in marks)
        if "shallower" in marks:
            depth = max(depth - 1, 0)
    return depth > 0


def _binds_as_its_parent(galley: Galley, node: Node) -> bool:
    own, parents = (galley.marks(each) if each else () for each in (node, node.parent))
    return any(each in own and each in parents for each in ("sum", "product"))
