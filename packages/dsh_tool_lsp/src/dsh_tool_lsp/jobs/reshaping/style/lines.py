"""Breaking the lines that a patch has made too long, and joining those that would now fit.

What we know of a formatter is tried on the old text first. Where it would change that, the code is not as that
formatter leaves it, or is beyond what we know, and its lines stay.
"""

from collections.abc import Iterator

from tree_sitter import Node

from dsh_tool_lsp.code.languages.layout import FormatterSettings
from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.jobs.reshaping.style.measures import Ruler
from dsh_tool_lsp.jobs.reshaping.style.typesetter import typeset
from dsh_tool_lsp.states.manuscript import Rewrite

_ENOUGH_WITNESSES = 40
_AGREEING_FOR_EACH_OTHER = 4


def break_lines(desk: Desk) -> list[Rewrite]:
    """A statement inside one that changes is left for another pass."""
    if desk.formatter is None:
        return []
    ruler, rewrites, done = Ruler(desk.galley, desk.formatter), list[Rewrite](), 0
    for statement in _touched_statements(desk):
        if statement.start_byte >= done and not statement.has_error and not _is_exempt(desk.galley, statement):
            own = list(_laid_out(desk, ruler, statement))
            rewrites += own
            done = statement.end_byte if own else done
    return rewrites if rewrites and _keeps_to(desk.model, desk.formatter) else []


def _touched_statements(desk: Desk) -> list[Node]:
    galley, found = desk.galley, set[Node]()
    for start, end in desk.seam_lines():
        first = start + len(galley.indent_at(start))
        for offset in {first, *(edge for seam in desk.seams_at(start, end) for edge in seam if first < edge < end)}:
            statement = next(filter(galley.is_statement, galley.around(offset)), None)
            if statement and desk.is_altered(galley.line_start(statement.start_byte), statement.end_byte):
                found.add(statement)
    return sorted(found, key=lambda each: (each.start_byte, -each.end_byte))


def _is_exempt(galley: Galley, statement: Node) -> bool:
    """Whether a comment tells the formatter to leave it alone."""
    off, on = (
        max((each.start_byte for each in galley.marked(mark) if each.start_byte < statement.end_byte), default=-1)
        for mark in ("comment.off", "comment.on")
    )
    rows = range(statement.start_point[0] - 1, statement.end_point[0] + 1)
    return off > on or any(each.start_point[0] in rows for each in galley.marked("comment.skip"))


def _laid_out(desk: Desk, ruler: Ruler, node: Node) -> Iterator[Rewrite]:
    """The node as a whole, or else those of its parts that are altered and hold a list."""
    galley = desk.galley
    if galley.is_statement(node) or any("list" in galley.marks(each) for each in node.children):
        rewrites = _typeset(ruler, node)
        former = desk.former(node) if rewrites else None
        if former is None or not _typeset(Ruler(former[0], ruler.formatter), former[1]):
            yield from rewrites
            return
    for child in node.named_children:
        if {"block", "text", "verbatim"}.isdisjoint(galley.marks(child)) and desk.is_altered(*child.byte_range):
            yield from _laid_out(desk, ruler, child)


def _typeset(ruler: Ruler, node: Node) -> list[Rewrite]:
    try:
        return typeset(ruler, node)
    except RecursionError:  # a sum of a thousand terms
        return []


def _keeps_to(galley: Galley, formatter: FormatterSettings) -> bool:
    """By its statements that are broken in a list, or too long. Without settings, those must speak clearly for it."""
    ruler, agreeing, others = Ruler(galley, formatter), 0, 0
    for statement in _witnesses(ruler):
        if _typeset(ruler, statement):
            others += 1
        elif "\n" in galley.of(statement):
            agreeing += 1
        if agreeing + others == _ENOUGH_WITNESSES:
            break
    if formatter.is_set:
        return others <= agreeing + 1
    return agreeing > others * _AGREEING_FOR_EACH_OTHER


def _witnesses(ruler: Ruler) -> Iterator[Node]:
    galley, seen = ruler.galley, set[Node]()
    for node in [*galley.marked("list"), *galley.marked("list.rest")]:
        start = node.start_byte
        first_line = galley.text[start : galley.line_end(start)].rstrip()
        is_broken = first_line.endswith(("(", "[", "{", ",")) and "stays.open" not in galley.marks(node)
        if is_broken or ruler.to_line_end(galley.line_start(start)) > ruler.formatter.width:
            statement = next(filter(galley.is_statement, galley.around(start)), None)
            if statement and statement not in seen:
                seen.add(statement)
                yield statement
