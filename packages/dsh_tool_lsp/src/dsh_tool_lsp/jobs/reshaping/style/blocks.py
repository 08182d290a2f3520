"""The imports of a text as a sorter sees them: in blocks, each with its comments and its names."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from dsh_tool_lsp.code.languages.layout import ListedName, Sortable, Sorter
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley

_QUOTES = "'\"`"


class ImportLines(NamedTuple):
    """`span` is of whole lines, without the end of the last one."""

    node: Node
    span: Span
    statement: Sortable
    has_comment_above: bool
    begins_group: bool
    """Whether it is the first of its block, or follows a blank line."""


ImportBlock = Sequence[ImportLines]


def import_blocks(galley: Galley) -> list[ImportBlock]:
    """Any other statement ends a block, so nothing is sorted across an import that is there for its effect."""
    blocks: list[list[ImportLines]] = []
    if galley.marked("comment.unsorted"):
        return []
    for node in galley.marked("import"):
        span = lines_of(galley, node)
        if span is None or node.has_error or "import.fixed" in galley.marks(node):
            continue
        module = galley.of(next(galley.marked_in(node, "module"))).strip(_QUOTES)
        statement = Sortable(
            module, [listed_of(galley, each) for each in galley.marked_in(node, "listed")], galley.of(node)
        )
        last = blocks[-1][-1] if blocks else None
        between = galley.text[last.span[1] : span[0]] if last else ""
        if last is None or between.strip() or _kind(galley, last.node) != _kind(galley, node):
            blocks.append([])
        has_comment = span[0] < galley.line_start(node.start_byte)
        blocks[-1].append(ImportLines(node, span, statement, has_comment, not blocks[-1] or between.count("\n") > 1))
    return list(blocks)


def _kind(galley: Galley, node: Node) -> tuple[Node | None, bool]:
    return node.parent, "reexport" in galley.marks(node)


def listed_of(galley: Galley, node: Node) -> ListedName:
    name, alias = (next(galley.marked_in(node, mark), None) for mark in ("listed.name", "listed.alias"))
    return ListedName(galley.of(name or node).strip(_QUOTES), galley.of(alias) if alias else "", galley.of(node))


def lines_of(galley: Galley, node: Node, separator: str = "") -> Span | None:
    """With the comments just above it, unless those head the file. None if other code shares its lines."""
    start, end = galley.line_start(node.start_byte), galley.line_end(galley.end_of(node))
    rest = galley.text[galley.end_of(node) : end].strip()
    if galley.before(node.start_byte).strip() or not rest.startswith(separator):
        return None
    rest = rest.removeprefix(separator).lstrip()
    if rest and not _is_comment_to_the_end(galley, galley.text.rindex(rest, start, end)):
        return None
    first, above = start, node.prev_sibling
    while above and galley.is_aside(above) and not galley.before(above.start_byte).strip():
        if galley.text.count("\n", galley.end_of(above), first) > 1:
            break
        if "attachment" not in galley.marks(above) and _heads_the_file(galley, above):
            break
        first, above = galley.line_start(above.start_byte), above.prev_sibling
    return first, end


def _is_comment_to_the_end(galley: Galley, offset: int) -> bool:
    comment = next((each for each in galley.around(offset) if "comment" in galley.marks(each)), None)
    if comment is None or galley.end_of(comment) > galley.line_end(offset):
        return False
    return not galley.text[galley.end_of(comment) : galley.line_end(offset)].strip()


def _heads_the_file(galley: Galley, comment: Node) -> bool:
    above: Node | None = comment
    while above and "comment" in galley.marks(above):
        above = above.prev_sibling
    return above is None and comment.parent == galley.tree.root


def groups_in(block: ImportBlock) -> list[list[ImportLines]]:
    groups: list[list[ImportLines]] = []
    for each in block:
        if each.begins_group:
            groups.append([])
        groups[-1].append(each)
    return groups


def is_in_order(block: ImportBlock, sorter: Sorter) -> bool:
    """Whether each of its groups is."""
    ranks = ([sorter.rank(each.statement) for each in group] for group in groups_in(block))
    return all(each == sorted(each) for each in ranks)


def is_in_sections(block: ImportBlock, sorter: Sorter) -> bool:
    """Whether its groups are those that the sorter would make."""
    return sorter.parts_sections and all(
        sorter.section(one.statement) <= sorter.section(other.statement)
        and other.begins_group == stand_apart(one, other, sorter)
        for one, other in pairwise(block)
    )


def stand_apart(one: ImportLines, other: ImportLines, sorter: Sorter) -> bool:
    is_commented = sorter.parts_comments and other.has_comment_above
    return is_commented or sorter.section(one.statement) != sorter.section(other.statement)


def companies_of(statement: Sortable, sorter: Sorter) -> Iterator[object]:
    """Each once, with the module."""
    found = dict.fromkeys(sorter.company(statement, each) for each in statement.names)
    return ((statement.module, each) for each in found if each is not None)
