"""The names that imports and lists of exports hold: which share a statement, and their order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from dsh_tool_lsp.code.languages.layout import Sorter
from dsh_tool_lsp.code.languages.lines import next_line
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.tree import span_of
from dsh_tool_lsp.jobs.reshaping.style.blocks import ImportLines, companies_of, lines_of, listed_of
from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.jobs.reshaping.style.habits import is_loose, sorted_blocks
from dsh_tool_lsp.states.manuscript import Excerpt, Rewrite


def split_imports(desk: Desk) -> Iterator[Rewrite]:
    """A statement for each company of names, where one has come to hold several."""
    galley = desk.galley
    for block, habit in sorted_blocks(desk):
        for lines in block if habit.has_companies else ():
            companies: dict[object, list[Node]] = {}
            for node in galley.marked_in(lines.node, "listed"):
                companies.setdefault(habit.sorter.company(lines.statement, listed_of(galley, node)), []).append(node)
            if len(companies) > 1 and is_loose(desk, lines) and not any(galley.marked_in(lines.node, "comment")):
                start, comment = lines.node.start_byte, desk.excerpt(lines.node.end_byte, lines.span[1])
                head = desk.excerpt(start, next(galley.marked_in(lines.node, "list.rest")).end_byte)
                pieces: list[str | Excerpt] = []
                for names in companies.values():
                    pieces += [f"\n{galley.indent_at(start)}", head, " ", *_after_commas(desk, names)[1:], comment]
                yield Rewrite(start, lines.span[1], pieces[1:])


def merge_imports(desk: Desk) -> Iterator[Rewrite]:
    """One statement for a company that has come to have several."""
    galley = desk.galley
    for block, habit in sorted_blocks(desk):
        hosts: dict[object, ImportLines] = {}
        held: dict[object, set[str]] = {}
        for lines in sorted(block, key=lambda each: is_loose(desk, each)) if habit.has_companies else ():
            companies = list(companies_of(lines.statement, habit.sorter))
            if len(companies) != 1:
                continue
            host, known = hosts.setdefault(companies[0], lines), held.setdefault(companies[0], set())
            names = [each for each in galley.marked_in(lines.node, "listed") if galley.of(each) not in known]
            if host is not lines and (lines.has_comment_above or _holds_comment(galley, lines)):
                continue
            known.update(map(galley.of, names))
            if host is not lines:
                *_, last = galley.marked_in(host.node, "listed")
                yield Rewrite(last.end_byte, last.end_byte, _after_commas(desk, names))
                yield Rewrite(lines.span[0], next_line(galley.text, lines.span[1]))


def _holds_comment(galley: Galley, lines: ImportLines) -> bool:
    return any(lines.node.start_byte < each.start_byte < lines.span[1] for each in galley.marked("comment"))


def _after_commas(desk: Desk, names: Sequence[Node]) -> list[str | Excerpt]:
    return [piece for each in names for piece in (", ", desk.excerpt(*span_of(each)))]


def order_names(desk: Desk) -> Iterator[Rewrite]:
    """In each altered list that was in order. All the imports of a file speak for one of them."""
    galley = desk.galley
    for holder in [*galley.marked("import"), *galley.marked("exports")]:
        names = list(galley.marked_in(holder, "listed")) if desk.is_altered(*span_of(holder)) else []
        sorter = _order_kept(desk, holder) if len(names) > 1 and not holder.has_error else None
        if sorter is None:
            continue
        has_comments = next(galley.marked_in(holder, "comment"), None) is not None
        spans = [lines_of(galley, each, ",") if has_comments else span_of(each) for each in names]
        ranks = [sorter.rank_of_name(listed_of(galley, each)) for each in names]
        slots = [each for each in spans if each]
        if len(slots) == len(names) and not _has_gaps(galley, holder):
            ordered = [span for _, span in sorted(zip(ranks, slots, strict=True))]
            if ordered != slots:
                yield _permuted(desk, slots, ordered)


def _permuted(desk: Desk, slots: Sequence[Span], ordered: Sequence[Span]) -> Rewrite:
    pieces = [desk.excerpt(*ordered[0])]
    for (one, other), span in zip(pairwise(slots), ordered[1:], strict=True):
        pieces += [desk.excerpt(one[1], other[0]), desk.excerpt(*span)]
    return Rewrite(slots[0][0], slots[-1][1], pieces)


def _has_gaps(galley: Galley, holder: Node) -> bool:
    """Blank lines show groups of the author's own."""
    return any(not line.strip() for line in galley.of(holder).splitlines())


def _order_kept(desk: Desk, holder: Node) -> Sorter | None:
    former = desk.former(holder)
    if "exports" in desk.galley.marks(holder):
        sorters = desk.styling.orders_of_exports()
    else:
        sorters = [after for _, after in desk.sorters]
        for sorter in sorters:
            if all(_is_sorted(desk.model, each, sorter) for each in desk.model.marked("import")):
                return sorter
    if former is None or len(list(former[0].marked_in(former[1], "listed"))) < 2:
        return None
    return next((each for each in sorters if _is_sorted(*former, each)), None)


def _is_sorted(galley: Galley, holder: Node, sorter: Sorter) -> bool:
    ranks = [sorter.rank_of_name(listed_of(galley, each)) for each in galley.marked_in(holder, "listed")]
    return ranks == sorted(ranks)
