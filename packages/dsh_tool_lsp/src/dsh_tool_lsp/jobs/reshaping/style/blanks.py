"""The blank lines where a statement was cut out or put in."""

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.states.manuscript import Rewrite


class _Side(Enum):
    """What stands on one side of a gap."""

    EDGE = auto()
    """The start or the end of a block."""
    COMMENT = auto()
    DEFINITION = auto()
    IMPORT = auto()
    HEADING = auto()
    OTHER = auto()


def settle_blank_lines(desk: Desk) -> Iterator[Rewrite]:
    galley = desk.galley
    edges = {edge for line in desk.seam_lines() for edge in line} | {edge for seam in desk.seams for edge in seam}
    for start, end in sorted({_gap_at(galley.text, each) for each in edges}):
        if not desk.seams_at(start, end):
            continue
        if start == 0:
            if (stop := galley.line_start(end)) > start and desk.is_altered(start - 1, stop + 1):
                yield Rewrite(start, stop)
        elif end == len(galley.text):
            if galley.text[start:] not in ("\n", "\r\n") and not _ends_as_before(desk, start):
                yield Rewrite(start, end, ["\n"])
        elif (present := _blank_lines(galley.text, (start, end))) is not None:
            wanted = _wanted(desk, (start, end), present)
            if wanted != present:
                yield Rewrite(galley.line_end(start), galley.line_start(end), ["\n" * (wanted + 1)])


def _gap_at(text: str, offset: int) -> Span:
    """All the white space around an offset."""
    start = end = offset
    while start and text[start - 1] in " \t\r\n":
        start -= 1
    while end < len(text) and text[end] in " \t\r\n":
        end += 1
    return start, end


def _blank_lines(text: str, gap: Span) -> int | None:
    """None unless it parts two lines."""
    ends = text.count("\n", *gap)
    return ends - 1 if ends and gap[0] and gap[1] < len(text) else None


def _ends_as_before(desk: Desk, start: int) -> bool:
    former = desk.model.text
    return not desk.is_new and desk.galley.text[start:] == former[len(former.rstrip()) :]


def _wanted(desk: Desk, gap: Span, present: int) -> int:
    sides = _sides(desk.galley, gap)
    if sides is None or _is_as_before(desk, gap, sides):
        return present
    above, below = sides
    was_below, was_above = _formerly(desk, gap[0] - 1, 1), _formerly(desk, gap[1], 0)
    if _Side.EDGE in sides:
        return min(present, was_below or 0) if below is _Side.DEFINITION else 0
    is_at_top = not desk.galley.indent_at(gap[1])
    around_definitions = _around_definitions(desk) if is_at_top else 1
    if above is _Side.IMPORT and below is not _Side.IMPORT:
        told = desk.sorters[0][1].lines_after if is_at_top else None
        return told or (max(around_definitions, 1) if below is _Side.DEFINITION else 1)
    if _Side.DEFINITION in sides and above is not _Side.COMMENT:
        return 0 if was_below == was_above == 0 else around_definitions
    if above is _Side.HEADING:
        return 1
    most = desk.styling.blank_lines if is_at_top and below is not _Side.IMPORT else 1
    if was_below is None or was_above is None:
        return min(present, most)
    wider = min(max(was_below, was_above), most)
    return min(present, wider) if above is below is _Side.IMPORT else wider


def _formerly(desk: Desk, offset: int, side: int) -> int | None:
    """The blank lines that stood before a character, or at side 1 after it."""
    origin = desk.origin(offset)
    return _blank_lines(origin.document.text, _gap_at(origin.document.text, origin.span[side])) if origin else None


def _is_as_before(desk: Desk, gap: Span, sides: tuple[_Side, _Side]) -> bool:
    """Whether it is a whole gap of today, between things of the same kinds."""
    origin = None if desk.is_altered(*gap) else desk.origin(gap[0])
    if origin is None or not origin.document.has_syntax:
        return False
    former = _gap_at(origin.document.text, origin.start)
    is_whole = former[1] - former[0] == gap[1] - gap[0]
    return is_whole and _sides(desk.galley_of(origin.document), former) == sides


def _sides(galley: Galley, gap: Span) -> tuple[_Side, _Side] | None:
    """None unless it lies between the statements of a block."""
    starting = [each for each in galley.around(gap[1]) if each.start_byte == gap[1] and each.parent]
    below = next((each for each in reversed(starting) if each.parent and "block" in galley.marks(each.parent)), None)
    if below is None or not galley.tree.is_whole_around(gap[1]):
        return None
    above = below.prev_sibling
    while above and not galley.of(above).strip():
        above = above.prev_sibling
    if above and galley.is_aside(above) and galley.before(above.start_byte).strip():
        above = above.prev_sibling
    while galley.is_aside(below) and (following := below.next_named_sibling):
        if galley.text.count("\n", galley.end_of(below), following.start_byte) > 1:
            break
        below = following
    if above and not galley.is_aside(above):
        ending = (each for each in galley.around(galley.end_of(above) - 1) if each.start_byte >= above.start_byte)
        above = next((each for each in ending if "definition" in galley.marks(each)), above)
    return _side_of(galley, above), _side_of(galley, below)


def _side_of(galley: Galley, node: Node | None) -> _Side:
    if node is None or galley.of(node) in ("{", "}", "(", ")"):
        return _Side.EDGE
    if galley.is_aside(node):
        return _Side.COMMENT
    marks = galley.marks(node)
    if "import" in marks or "import.fixed" in marks:
        return _Side.IMPORT
    if "heading" in marks:
        return _Side.HEADING
    return _Side.DEFINITION if "definition" in marks else _Side.OTHER


def _around_definitions(desk: Desk) -> int:
    """As many as the language has, unless the file never has so many."""
    model, usual = desk.model, desk.styling.blank_lines
    tops = [each for each in model.tree.root.named_children if "definition" in model.marks(each)]
    found = [_blank_lines(model.text, _gap_at(model.text, model.end_of(each))) or 0 for each, _ in pairwise(tops)]
    return min(max(found, default=usual), usual)
