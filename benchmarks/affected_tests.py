"""Does `tests` put first a test file that runs the function? And what is each part of its ranking worth?

A part earns its place if the score falls by more than one standard error without it, on the projects that are not
held out. The score is the mean of 1 / the position of the first true file. Parts overlap, so drop only the weakest,
and measure again. Look at the projects that are held out only once the parts are settled.
"""

import asyncio
import random
import re
import statistics
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.cases import described_copy
from benchmarks.table import header, milliseconds, row
from benchmarks.traces import Traced, files_of_tests, traced_cases, traced_functions
from dsh_lsp import Lsp, mount
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.tests import finder, tests
from dsh_tool_lsp.jobs.tests.hits import TestHit, Way
from dsh_tool_lsp.jobs.tests.ranking import Clues, Prospect, prospects, rank_of, ranked

_FUNCTIONS, _MOST_TRUE_FILES = 100, 3
_LONGEST_SURE_CHAIN = finder._LONGEST_SURE_CHAIN

Hits = Mapping[Document, Sequence[TestHit]]


class _Trial(NamedTuple):
    """One function, and the test files in each order."""

    true: frozenset[str]
    ours: list[str]
    by_grep: list[str]
    without: dict[str, list[str]]
    seconds: float

    def has_one_in(self, files: list[str]) -> bool:
        return not self.true.isdisjoint(files)

    def score(self, files: list[str]) -> float:
        return next((1 / position for position, each in enumerate(files, 1) if each in self.true), 0)


def _drawn(case: dict[str, Any]) -> list[Traced]:
    """Where many files run a function, any order is right."""
    rare = [each for each in traced_functions(case) if len(each.test_files) <= _MOST_TRUE_FILES]
    random.Random(1).shuffle(rare)
    return rare[:_FUNCTIONS]


def _by_grep(texts: Mapping[str, str], function: Traced) -> list[str]:
    """The files that write its name most, then those named after its file, then those that write that name most."""
    source, name = Path(function.place.path), re.compile(rf"\b{re.escape(function.name)}\b")
    module = source.parent.name if source.stem in ("__init__", "index") else source.stem
    scores = {path: (len(name.findall(text)), module in path, text.count(module)) for path, text in texts.items()}
    return sorted((path for path in scores if any(scores[path])), key=scores.__getitem__, reverse=True)


def _doubted(hit: TestHit) -> TestHit:
    return hit._replace(way=Way.POSSIBLE_CALLS) if hit.way is Way.CALLS else hit


def _limited(hits: Hits) -> Hits:
    return {
        document: [_doubted(each) if len(each.through) > _LONGEST_SURE_CHAIN else each for each in some]
        for document, some in hits.items()
    }


def _ablations(whole: list[Prospect], unlimited: list[Prospect]) -> dict[str, list[Prospect]]:
    without = {
        "Sure chains first": [each._replace(hit=_doubted(each.hit)) for each in whole],
        "The shortest of them first": [each._replace(hit=each.hit._replace(cost=0)) for each in whole],
        f"A sure chain has at most {_LONGEST_SURE_CHAIN} calls": unlimited,
    }
    for name in Clues._fields:
        without[f"`{name}`"] = [Prospect(hit, clues and clues._replace(**{name: 0})) for hit, clues in whole]
    return without


async def _trial(lsp: Lsp, texts: Mapping[str, str], function: Traced) -> _Trial:
    """One search serves every order. It is made with no limit on sure chains, and the limit is applied to its hits."""
    searches, (path, line, character) = list[tuple[Any, ...]](), function.place

    def keep_and_rank(files: Any, hits: Hits, *rest: Any) -> list[TestHit]:
        searches.append((files, hits, *rest))
        return ranked(files, _limited(hits), *rest)

    def in_order(some: list[Prospect]) -> list[str]:
        return [Path(each.hit.test.path).relative_to(lsp.workspace).as_posix() for each in sorted(some, key=rank_of)]

    with patch.object(tests, "ranked", keep_and_rank), patch.object(finder, "_LONGEST_SURE_CHAIN", 1000):
        began, question = time.monotonic(), {"file_path": path, "line": line, "character": character}
        answer = await lsp.tools[0].call({"operation": "affectedTests", **question})
        seconds = time.monotonic() - began
    assert not answer.is_error, f"{function.place}: {answer.text}"
    files, hits, *rest = max(reversed(searches), key=lambda each: len(each[1]))  # there is one for each language
    whole = prospects(files, _limited(hits), *rest)
    without = {part: in_order(some) for part, some in _ablations(whole, prospects(files, hits, *rest)).items()}
    return _Trial(frozenset(function.test_files), in_order(whole), _by_grep(texts, function), without, seconds)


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


def _change_of_score(trials: list[_Trial], part: str) -> tuple[float, float]:
    """In points of 100, with its standard error."""
    changes = [100 * (each.score(each.without[part]) - each.score(each.ours)) for each in trials]
    return statistics.mean(changes), statistics.stdev(changes) / len(changes) ** 0.5


def _print_ablations(trials: list[_Trial], held_out: list[_Trial]) -> None:
    header("Without", "A true file first", "In the first 3", "Score of 100", "Earns its place", "Score, held out")
    for part in trials[0].without:
        changes = [
            sum(each.has_one_in(each.without[part][:count]) - each.has_one_in(each.ours[:count]) for each in trials)
            for count in (1, 3)
        ]
        (score, error), unseen = _change_of_score(trials, part), _change_of_score(held_out, part)
        scores = [f"{mean:+.1f} ± {spread:.1f}" for mean, spread in ((score, error), unseen)]
        row(part, *(f"{each:+}" for each in changes), scores[0], "yes" if -score > error else "no", scores[1])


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
