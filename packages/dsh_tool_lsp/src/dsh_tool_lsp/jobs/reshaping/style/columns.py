"""Keeping under each other what stood so: lines under an opening bracket, and the cells of neighbouring lines."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tree_sitter import Node

from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.states.manuscript import Rewrite

_TAB_WIDTH = 8
_Cells = dict[int, int]
"""For each column that a line has after its first, where that begins."""


def follow_brackets(desk: Desk) -> Iterator[Rewrite]:
    """The further lines of a list move with its bracket, if they began just after it."""
    galley, shifts = desk.galley, dict[int, int]()
    for node in galley.marked("list"):
        start = node.start_byte
        if node.start_point[0] == node.end_point[0] or not desk.is_altered(galley.line_start(start), start + 1):
            continue
        former = desk.former(node)
        lines = [
            each for each in galley.lines_in(*node.byte_range) if galley.text[each : galley.line_end(each)].strip()
        ]
        if former and _hangs_on_bracket(galley, node):
            old = _column(former[0].before(former[1].start_byte))
            if lines and _column(galley.indent_at(lines[0])) == old + 1:
                shifts |= dict.fromkeys(lines, _column(galley.before(start)) - old)
    for line, shift in shifts.items():
        indent = galley.indent_at(line)
        end = line + len(indent)
        if shift > 0:
            yield Rewrite(end, end, [" " * shift])
        elif shift and indent.endswith(" " * -shift):
            yield Rewrite(end + shift, end)


def _column(text: str) -> int:
    return len(text.expandtabs(_TAB_WIDTH))


def _hangs_on_bracket(galley: Galley, node: Node) -> bool:
    first_line = galley.text[node.start_byte : galley.line_end(node.start_byte)].rstrip()
    return not first_line.endswith(("(", "[", "{"))


def align_cells(desk: Desk) -> Iterator[Rewrite]:
    """In each table that a seam touches, if the tables that its lines come from were aligned."""
    if not desk.styling.aligns_columns:
        return
    galley = desk.galley
    for table in _tables(galley):
        start, end = galley.line_start(min(table[0].values())), galley.line_end(min(table[-1].values()))
        rewrites = list(_aligned(galley, table)) if desk.seams_at(start - 1, end + 2) else []
        if rewrites and _were_aligned(desk, table):
            yield from rewrites


def _were_aligned(desk: Desk, table: Sequence[_Cells]) -> bool:
    origins = [origin for cells in table for each in cells.values() if (origin := desk.origin(each))]
    for document in {each.document for each in origins}:
        galley, offsets = desk.galley_of(document), {each.start for each in origins if each.document is document}
        formers = (each for each in _tables(galley) if any(offsets.intersection(cells.values()) for cells in each))
        if any(list(_aligned(galley, each)) for each in formers):
            return False
    return True


def _tables(galley: Galley) -> Iterator[list[_Cells]]:
    """Runs of lines that have cells, at one depth."""
    lines: dict[int, _Cells] = {}
    for column in (1, 2, 3):
        for node in galley.marked(f"cell.{column}"):
            if node.parent and _is_row(galley, node.parent) and node.parent.start_point[0] == node.start_point[0]:
                lines.setdefault(node.start_point[0], {})[column] = node.start_byte
    for node in galley.marked("comment"):
        start, before = node.start_byte, galley.before(node.start_byte)
        if before.strip() and galley.end_of(node) >= galley.line_end(start):
            cells = lines.setdefault(node.start_point[0], {})
            marks = {
                mark
                for each in galley.around(start - len(before.lstrip()))
                for mark in galley.marks(each)
                if each.start_point[0] == node.start_point[0]
            }
            least = next((column for column in (3, 2) if f"row.{column}" in marks), 1)
            cells[max(least, max(cells, default=0) + 1)] = start
    rows = enumerate(sorted(lines.items()))
    for _, run in groupby(rows, lambda row: (row[1][0] - row[0], galley.indent_at(min(row[1][1].values())))):
        yield [cells for _, (_, cells) in run]


def _is_row(galley: Galley, node: Node) -> bool:
    """Whether it has its line to itself."""
    following = node.next_named_sibling
    is_shared = following and following.start_point[0] == node.end_point[0] and not galley.is_aside(following)
    is_too_long = "row.short" in galley.marks(node) and "\n" in galley.of(node)
    return not (galley.before(node.start_byte).strip() or is_shared or is_too_long)


def _aligned(galley: Galley, table: Sequence[_Cells]) -> Iterator[Rewrite]:
    """A column is as wide as its widest cell, among neighbouring lines that go on after it."""
    texts = [_texts(galley, cells) for cells in table]
    spaces = [dict.fromkeys(cells, 0) for cells in table]
    for column in range(max(max(cells) for cells in table)):
        goes_on = [max(cells) > column for cells in table]
        for has_column, run in groupby(range(len(table)), goes_on.__getitem__):
            rows = list(run) if has_column else []
            width = max((len(texts[row].get(column, "")) for row in rows), default=0)
            for row in rows if width else ():
                following = min(each for each in table[row] if each > column)
                spaces[row][following] += width + 1 - len(texts[row].get(column, ""))
    for cells, wanted in zip(table, spaces, strict=True):
        for column, start in cells.items():
            before = galley.before(start)
            if (gap := before[len(before.rstrip()) :]) != " " * wanted[column]:
                yield Rewrite(start - len(gap), start, [" " * wanted[column]])


def _texts(galley: Galley, cells: _Cells) -> dict[int, str]:
    """Of each cell but the last."""
    starts = sorted({0: galley.line_start(min(cells.values())), **cells}.items())
    return {column: galley.text[start:end].strip() for (column, start), (_, end) in pairwise(starts)}
