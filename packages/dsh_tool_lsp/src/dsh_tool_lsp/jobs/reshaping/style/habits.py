"""Which order a block of imports kept to before the patch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_tool_lsp.code.languages.layout import Sorter
from dsh_tool_lsp.jobs.reshaping.style.blocks import (
    ImportBlock,
    ImportLines,
    companies_of,
    groups_in,
    import_blocks,
    is_in_order,
    is_in_sections,
)
from dsh_tool_lsp.jobs.reshaping.style.desk import Desk

_NO_CHANCE = 3
"""So many imports seldom stand in order by chance."""


class Habit(NamedTuple):
    sorter: Sorter
    has_sections: bool
    """Whether the sorter made the groups."""
    has_companies: bool
    """Whether it decided which names share a statement."""


def sorted_blocks(desk: Desk) -> Iterator[tuple[ImportBlock, Habit]]:
    """The blocks that the patch has altered, and that were in order."""
    altered = [block for block in import_blocks(desk.galley) if any(is_loose(desk, each) for each in block)]
    former = import_blocks(desk.model) if altered else []
    for block in altered:
        if habit := _habit_of(desk, _forerunners(desk, block, former) or former):
            yield block, habit


def is_loose(desk: Desk, lines: ImportLines) -> bool:
    """Whether it is new to the file, or rewritten."""
    origin = desk.origin(lines.node.start_byte)
    is_foreign = desk.is_new or origin is None or origin.path != desk.model.document.path
    return is_foreign or desk.is_altered(lines.node.start_byte, desk.galley.end_of(lines.node))


def _forerunners(desk: Desk, block: ImportBlock, former: Sequence[ImportBlock]) -> list[ImportBlock]:
    origins = (desk.origin(each.node.start_byte) for each in block)
    offsets = {each.start for each in origins if each and each.path == desk.model.document.path}
    return [each for each in former if any(lines.node.start_byte in offsets for lines in each)]


def _habit_of(desk: Desk, blocks: Sequence[ImportBlock]) -> Habit | None:
    """Of the sorters that explain the order, the one that explains the most besides."""
    longest = max((len(group) for block in blocks for group in groups_in(block)), default=0)
    if longest < _NO_CHANCE and not desk.styling.orders_by_habit:
        return None
    habits = [
        Habit(
            after,
            has_sections=today.parts_sections and all(is_in_sections(each, today) for each in blocks),
            has_companies=all(_is_in_companies(each, today) for each in blocks),
        )
        for today, after in desk.sorters
        if all(is_in_order(each, today) for each in blocks)
    ]
    return max(habits, key=lambda each: each.has_sections + each.has_companies, default=None)


def _is_in_companies(block: ImportBlock, sorter: Sorter) -> bool:
    companies = [list(companies_of(each.statement, sorter)) for each in block]
    together = [company for each in companies for company in each]
    return all(len(each) <= 1 for each in companies) and len(set(together)) == len(together)
