"""Which of a file's problems it had before."""

import difflib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from dsh_lsp import Problem
from dsh_lsp.kit.text import split_lines

_PLACE_IN_A_MESSAGE = re.compile(r"(?:(?<=\w:)|(?<=\bline )|(?<=\bLine ))\d+")


def older_ones(now: Sequence[Problem], text: str, before: Sequence[Problem], old_text: str) -> set[int]:
    """Their indexes in `now`. Each problem of `before` excuses one at most. It blocks.

    The two must say the same, and be on a line that stayed, on one that moved, or in one piece that was rewritten.
    """
    lines = [line.strip() for line in split_lines(text)]
    old_lines = lines if old_text == text else [line.strip() for line in split_lines(old_text)]
    pieces, old_pieces = _pieces(lines, old_lines)
    tests: list[tuple[Callable[[int], Hashable], Callable[[int], Hashable]]] = [
        (pieces.get, old_pieces.get),
        (lambda at: tuple(lines[at : at + 1]), lambda at: tuple(old_lines[at : at + 1])),
    ]
    older, unused = set[int](), list(before)
    for place, old_place in tests:
        waiting: dict[Hashable, list[Problem]] = defaultdict(list)
        for problem in unused:
            waiting[_says(problem), old_place(problem.location.range.start.line)].append(problem)
        for index, problem in enumerate(now):
            alike = waiting[_says(problem), place(problem.location.range.start.line)]
            if alike and index not in older:
                alike.pop()
                older.add(index)
        unused = [problem for some in waiting.values() for problem in some]
    return older


def _says(problem: Problem) -> Hashable:
    return problem.severity, problem.code, _PLACE_IN_A_MESSAGE.sub("", problem.message)


def _pieces(lines: list[str], old_lines: list[str]) -> tuple[dict[int, Hashable], dict[int, Hashable]]:
    """For each new line and each old one, a key that it shares with what corresponds to it."""
    if lines is old_lines:
        same: dict[int, Hashable] = {at: at for at in range(len(lines))}
        return same, same
    pieces: dict[int, Hashable] = {}
    old_pieces: dict[int, Hashable] = {}
    for kind, old_start, old_end, start, end in difflib.SequenceMatcher(None, old_lines, lines).get_opcodes():
        for keys, first, last in ((pieces, start, end), (old_pieces, old_start, old_end)):
            keys |= {at: (start, old_start, at - first if kind == "equal" else None) for at in range(first, last)}
    return pieces, old_pieces
