"""Putting each new or rewritten import where the project's sorter would. The others keep their order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from dsh_tool_lsp.code.languages.layout import Sorter
from dsh_tool_lsp.jobs.reshaping.style.blocks import ImportBlock, ImportLines, groups_in, import_blocks, stand_apart
from dsh_tool_lsp.jobs.reshaping.style.desk import Desk
from dsh_tool_lsp.jobs.reshaping.style.habits import is_loose, sorted_blocks
from dsh_tool_lsp.states.manuscript import Excerpt, Rewrite

_Groups = list[list[ImportLines]]


def order_imports(desk: Desk) -> Iterator[Rewrite]:
    habits = list(sorted_blocks(desk))
    for block in (each for each in import_blocks(desk.galley) if all(each != one for one, _ in habits)):
        if (
            desk.sorters
            and desk.styling.orders_by_habit
            and (groups := _beside_their_kin(desk, block)) != groups_in(block)
        ):
            yield Rewrite(block[0].span[0], block[-1].span[1], list(_written(desk, block, groups)))
    for block, habit in habits:
        loose = [each for each in block if is_loose(desk, each)]
        if habit.has_sections:
            groups = _in_sections(block, habit.sorter)
        else:
            groups = _in_own_groups(desk, block, loose, habit.sorter)
        if groups != groups_in(block):
            yield Rewrite(block[0].span[0], block[-1].span[1], list(_written(desk, block, groups)))


def _in_sections(block: ImportBlock, sorter: Sorter) -> _Groups:
    ordered = sorted(block, key=lambda each: (sorter.section(each.statement), sorter.rank(each.statement)))
    groups = [[ordered[0]]]
    for one, other in pairwise(ordered):
        if stand_apart(one, other, sorter):
            groups.append([])
        groups[-1].append(other)
    return groups


def _beside_their_kin(desk: Desk, block: ImportBlock) -> _Groups:
    """In a block that keeps to no order, a new import follows the last one of its section."""
    sorter = desk.sorters[0][1]
    if desk.is_new:
        return _in_sections(block, sorter)
    groups = groups_in(block)
    old = [each for each in block if desk.origin(each.node.start_byte) is not None]
    for lines in reversed([each for each in block if each not in old]):
        kin = [each for each in old if sorter.section(each.statement) == sorter.section(lines.statement)]
        earlier = [each for each in old if each.span < lines.span]
        if kin and not (earlier and earlier[-1] in kin):
            groups = [[each for each in group if each is not lines] for group in groups]
            group = next(each for each in groups if kin[-1] in each)
            group.insert(group.index(kin[-1]) + 1, lines)
    return [each for each in groups if each]


def _in_own_groups(desk: Desk, block: ImportBlock, loose: Sequence[ImportLines], sorter: Sorter) -> _Groups:
    """Where the author has made the groups, a new import joins those that are most like it."""
    homes = groups_in(block)
    groups = [[each for each in group if each not in loose] for group in homes]
    places = [(each, settled) for home, settled in zip(homes, groups, strict=True) for each in home if each in loose]
    for lines, home in places:
        section = sorter.section(lines.statement)
        kindred = [group for group in groups if any(sorter.section(each.statement) == section for each in group)]
        was_there = desk.origin(lines.node.start_byte) is not None and not desk.is_new
        is_at_home = not home or any(each is home for each in kindred)
        group = home
        if (was_there and is_at_home) or not desk.styling.orders_by_habit:
            _insert(lines, home, sorter)
            continue
        if kindred:
            group = max(kindred, key=lambda each: (_likeness(lines, each), each is home))
        elif _are_sections(groups, sorter):
            group = []
            later = (at for at, each in enumerate(groups) if each and sorter.section(each[0].statement) > section)
            groups.insert(next(later, len(groups)), group)
        _insert(lines, group, sorter)
    return [each for each in groups if each]


def _likeness(lines: ImportLines, group: Sequence[ImportLines]) -> int:
    """The longest start that its module shares with one of theirs."""
    letters = (zip(lines.statement.module, each.statement.module, strict=False) for each in group)
    return max(len(list(takewhile(lambda pair: pair[0] == pair[1], each))) for each in letters)


def _are_sections(groups: _Groups, sorter: Sorter) -> bool:
    sections = [{sorter.section(each.statement) for each in group} for group in groups if group]
    return len(sections) > 1 and all(len(each) == 1 for each in sections)


def _insert(lines: ImportLines, group: list[ImportLines], sorter: Sorter) -> None:
    """Among equals, it keeps its place."""
    rank = sorter.rank(lines.statement), lines.span
    later = (at for at, each in enumerate(group) if (sorter.rank(each.statement), each.span) > rank)
    group.insert(next(later, len(group)), lines)


def _written(desk: Desk, block: ImportBlock, groups: _Groups) -> Iterator[str | Excerpt]:
    """What parted two neighbours stays, if it still fits."""
    follower = dict(pairwise(each.span for each in block))
    last = None
    for group in groups:
        for lines in group:
            is_first = lines is group[0]
            if last and follower.get(last) == lines.span and lines.begins_group == is_first:
                yield desk.excerpt(last[1], lines.span[0])
            elif last:
                yield "\n\n" if is_first else "\n"
            yield desk.excerpt(*lines.span)
            last = lines.span
