"""An error with its author, and how one is known again in another state of the files."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from dsh_tool_lsp.frontends.hooks.journal import Author
from dsh_tool_lsp.jobs.checking.findings import Age, Fault, Marks


class LedgerEntry(NamedTuple):
    id: int
    marks: Marks
    author: Author
    is_older: bool
    """Whether the base may have it too."""
    is_copy: bool = False
    """Whether its code stands in another file too, with an error of someone else's. It may be on the move."""

    @classmethod
    def from_json(cls, row: Sequence[Any]) -> "LedgerEntry":
        return cls(row[0], Marks(*row[1]), Author.from_json(row[2]), *row[3:])


class Pairing(NamedTuple):
    """Of the errors that there are now with those of the last check."""

    same: dict[Fault, LedgerEntry]
    came: dict[Fault, LedgerEntry | None]
    """Each with its *forerunner*: an error that has left, and of which it may be a new form."""
    left: list[LedgerEntry]


def by_its_code(marks: Marks) -> Hashable:
    """In whatever file."""
    return marks.code, marks.line, marks.above


def by_its_surroundings(marks: Marks) -> Hashable:
    """In whatever file, and whatever it says."""
    return marks.line, marks.above


def by_its_line(marks: Marks) -> Hashable:
    """In whatever file."""
    return marks.code, marks.line


def by_its_message(marks: Marks) -> Hashable:
    return marks.file, marks.message


_Likeness = Callable[[Marks], Hashable]
_SAME: Sequence[_Likeness] = (lambda marks: marks, lambda marks: marks._replace(above=""))
_ON_THE_SAME_LINE: Sequence[_Likeness] = (lambda marks: (marks.file, marks.line), by_its_code, by_its_line)
_REWRITTEN: Sequence[_Likeness] = (by_its_message, lambda marks: (marks.file, marks.code))


def pair(faults: Sequence[Fault], entries: Sequence[LedgerEntry]) -> Pairing:
    """An error whose line was rewritten is as old as its forerunner."""
    same, came, left = _paired(faults, entries, _SAME)
    forerunners, other_faults, other_entries = _paired(came, left, _ON_THE_SAME_LINE)
    for is_older in (False, True):
        of_that_age = [each for each in other_faults if (each.age is not Age.NEW) == is_older]
        as_old = [each for each in other_entries if each.is_older == is_older]
        forerunners |= _paired(of_that_age, as_old, _REWRITTEN)[0]
    return Pairing(same, {each: forerunners.get(each) for each in came}, left)


def _paired(
    faults: Sequence[Fault], entries: Sequence[LedgerEntry], likenesses: Iterable[_Likeness]
) -> tuple[dict[Fault, LedgerEntry], list[Fault], list[LedgerEntry]]:
    """The pairs, by the closest likeness first, and then the faults and the entries that are left over."""
    pairs: dict[Fault, LedgerEntry] = {}
    for likeness in likenesses:
        waiting: dict[Hashable, list[LedgerEntry]] = defaultdict(list)
        for entry in entries:
            waiting[likeness(entry.marks)].append(entry)
        for fault in reversed(faults):
            if alike := waiting.get(likeness(fault.marks)):
                pairs[fault] = alike.pop()
        faults = [each for each in faults if each not in pairs]
        entries = list(itertools.chain.from_iterable(waiting.values()))
    return pairs, list(faults), list(entries)
