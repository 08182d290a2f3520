"""Does `tests` put first a test file that runs the function? And what is each clue of its ranking worth?

A clue earns its place if the score falls by more than one standard error without it, on the projects that are not
held out. The score is the mean of 1 / the position of the first true file. Clues overlap, so drop only the weakest,
and measure again. Look at the projects that are held out only once the clues are settled.
"""

import asyncio
import math
import random
import re
import statistics
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.cases import described_copy
from benchmarks.table import header, milliseconds, row
from benchmarks.traces import Traced, files_of_tests, traced_cases, traced_functions
from dsh_lsp import Lsp, mount
from dsh_tool_lsp.jobs.tests import ranking
from dsh_tool_lsp.jobs.tests.hits import Way
from dsh_tool_lsp.jobs.tests.ranking import Clues, Prospect, prospects, rank_of

_FUNCTIONS, _MOST_TRUE_FILES = 100, 3

_Order = Callable[[Prospect], tuple[Any, ...]]


class _Trial(NamedTuple):
    """One function, and the test files in each order."""

    true: frozenset[str]
    ours: list[str]
    by_grep: list[str]
    others: dict[str, list[str]]
    seconds: float

    def has_one_in(self, files: list[str]) -> bool:
        return not self.true.isdisjoint(files)

    def score(self, files: list[str]) -> float:
        return next((1 / position for position, each in enumerate(files, 1) if each in self.true), 0)


def _drawn(case: dict[str, Any]) -> list[Traced]:
    """Where many files run a function, any order is right."""
    named = (each for each in traced_functions(case) if each.name.isidentifier())
    rare = [each for each in named if len(each.test_files) <= _MOST_TRUE_FILES]
    random.Random(1).shuffle(rare)
    return rare[:_FUNCTIONS]


def _by_grep(texts: Mapping[str, str], function: Traced) -> list[str]:
    """The files that write its name most, then those named after its file, then those that write that name most."""
    source, name = Path(function.place.path), re.compile(rf"\b{re.escape(function.name)}\b")
    module = source.parent.name if source.stem in ("__init__", "index") else source.stem
    scores = {path: (len(name.findall(text)), module in path, text.count(module)) for path, text in texts.items()}
    return sorted((path for path in scores if any(scores[path])), key=scores.__getitem__, reverse=True)


def _without(clue: str, prospect: Prospect) -> tuple[object, ...]:
    hit, clues = prospect
    return rank_of(Prospect(hit, clues and clues._replace(**{clue: 0})))


def _sure_chains_first(prospect: Prospect) -> tuple[object, ...]:
    return prospect.hit.cost if prospect.hit.way is Way.CALLS else math.inf, rank_of(prospect)


_ORDERS: dict[str, _Order] = {
    **{f"Without `{clue}`": partial(_without, clue) for clue in Clues._fields},
    "With sure chains first, the shortest first": _sure_chains_first,
}


async def _trial(lsp: Lsp, texts: Mapping[str, str], function: Traced) -> _Trial:
    """One search serves every order."""
    of_languages, (path, line, character) = list[list[Prospect]](), function.place

    def kept(*arguments: Any) -> list[Prospect]:
        of_languages.append(prospects(*arguments))
        return of_languages[-1]

    def in_order(order: _Order) -> list[str]:
        found = sorted(sorted(of_languages, key=len)[-1], key=order)  # of the function's language
        return [Path(each.hit.test.path).relative_to(lsp.workspace).as_posix() for each in found]

    with patch.object(ranking, "prospects", kept):
        began, question = time.monotonic(), {"file_path": path, "line": line, "character": character}
        answer = await lsp.tools[0].call({"operation": "affectedTests", **question})
        seconds = time.monotonic() - began
    assert not answer.is_error, f"{function.place}: {answer.text}"
    ours, others = in_order(rank_of), {title: in_order(order) for title, order in _ORDERS.items()}
    assert not ours or answer.text.startswith(f"{ours[0]}:"), f"{function.place}: {ours[0]} is not first in the answer"
    return _Trial(frozenset(function.test_files), ours, _by_grep(texts, function), others, seconds)


async def _trials(case: dict[str, Any]) -> list[_Trial]:
    functions = _drawn(case)
    with described_copy(case) as (root, config):
        texts = {each: (root / each).read_text() for each in files_of_tests(case, root)}
        async with mount(root, config=config) as lsp:
            return [await _trial(lsp, texts, each) for each in functions]


def _print_totals(title: str, trials: list[_Trial]) -> None:
    ours = [sum(each.has_one_in(each.ours[:count]) for each in trials) for count in (1, 3)]
    by_grep = [sum(each.has_one_in(each.by_grep[:count]) for each in trials) for count in (1, 3)]
    missed, true = sum(len(each.true.difference(each.ours)) for each in trials), sum(len(each.true) for each in trials)
    median = statistics.median(each.seconds for each in trials)
    row(title, len(trials), *ours, *by_grep, f"{missed} of {true}", milliseconds(median))


def _change_of_score(trials: list[_Trial], order: str) -> str:
    """In points of 100, with its standard error."""
    changes = [100 * (each.score(each.others[order]) - each.score(each.ours)) for each in trials]
    return f"{statistics.mean(changes):+.1f} ± {statistics.stdev(changes) / math.sqrt(len(changes)):.1f}"


def _print_ablations(trials: list[_Trial], held_out: list[_Trial]) -> None:
    header("Another order", "A true file first", "In the first 3", "Score of 100", "Score, held out")
    for order in _ORDERS:
        changes = [
            sum(each.has_one_in(each.others[order][:count]) - each.has_one_in(each.ours[:count]) for each in trials)
            for count in (1, 3)
        ]
        scores = _change_of_score(trials, order), _change_of_score(held_out, order)
        row(order, *(f"{each:+}" for each in changes), *scores)


def run() -> None:
    columns = "A true file first", "In the first 3", "By grep: first", "By grep: in the first 3"
    header("Project", "Functions", *columns, "True files not listed", "Median time")
    developed_on, held_out = list[_Trial](), list[_Trial]()
    for case in sorted(traced_cases(), key=lambda each: "is_held_out" in each):
        trials, is_held_out = asyncio.run(_trials(case)), "is_held_out" in case
        _print_totals(case["title"] + " (held out)" * is_held_out, trials)
        (held_out if is_held_out else developed_on).extend(trials)
    _print_totals("All", developed_on + held_out)
    _print_ablations(developed_on, held_out)
