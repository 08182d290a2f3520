"""The order of the test files. Where the calls do not settle it, the words that a file shares with the code do."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.languages.words import parts_of_names
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.tests.hits import TestHit, Way

_MAX_WEIGHED, _MAX_DECLARATIONS = 300, 20
_COST_OF_AN_IMPORT = 14


class Clues(NamedTuple):
    """What speaks for a test file, each on one scale. `scripts/benchmark tests` shows what each is worth."""

    short_chain: float
    many_tests: float
    long_file: float
    named_after_file: float
    named_after_code: float
    writes_name: float
    words_of_name: float
    words_of_class: float
    words_of_body: float


class Prospect(NamedTuple):
    """A test file, by its best hit. Only the nearest files are read for clues."""

    hit: TestHit
    clues: Clues | None


def ranked(
    files: Files, hits: Mapping[Document, Sequence[TestHit]], own: Sequence[Declaration], paths: Sequence[str]
) -> list[TestHit]:
    """The best hit of each file, the likeliest first. It blocks."""
    return [each.hit for each in sorted(prospects(files, hits, own, paths), key=rank_of)]


def rank_of(prospect: Prospect) -> tuple[Way, int, float, str]:
    """Sure chains come first, the shortest first."""
    hit, clues = prospect
    return tier_of(hit), hit.cost if hit.way is Way.CALLS else 0, -sum(clues) if clues else math.inf, hit.test.path


def tier_of(hit: TestHit) -> Way:
    """A possible call says no more than an import."""
    return Way.POSSIBLE_CALLS if hit.way is Way.IMPORTS else hit.way


def prospects(
    files: Files, hits: Mapping[Document, Sequence[TestHit]], own: Sequence[Declaration], paths: Sequence[str]
) -> list[Prospect]:
    """It blocks."""
    best = {document: min(some, key=lambda each: (each.way, each.cost)) for document, some in hits.items()}
    named = _words(os.path.basename(stem_of(path)) for path in paths)
    nearest = sorted(best, key=lambda each: (named.isdisjoint(_name_of(each)), best[each].way, best[each].cost))
    evidence = _Evidence(files, nearest[:_MAX_WEIGHED], own[:_MAX_DECLARATIONS], named)
    return [Prospect(hit, evidence.clues(document, hits[document])) for document, hit in best.items()]


class _Evidence:
    def __init__(self, files: Files, tests: Sequence[Document], own: Sequence[Declaration], named: set[str]) -> None:
        self._own, self._of_files = own, named
        self._counts = {each: Counter(_parts(each.text)) for each in tests}
        self._writers = Counter(word for counts in self._counts.values() for word in counts)
        self._of_names = _words(each.name for each in own)
        self._of_classes = _words(name for each in own for name in each.containers)
        self._of_bodies = _words(map(files.text_of, own))

    def clues(self, document: Document, hits: Sequence[TestHit]) -> Clues | None:
        if document not in self._counts:
            return None
        calls = [each for each in hits if each.way < Way.IMPORTS]
        cost = min((each.cost for each in calls), default=_COST_OF_AN_IMPORT)
        near_tests = {each.test for each in calls if each.cost <= cost + 2}
        return Clues(
            short_chain=-0.3 * cost,
            many_tests=0.5 * math.log1p(len(near_tests)),
            long_file=0.5 * math.log1p(len(document.text)),
            named_after_file=2 * bool(self._of_files & _name_of(document)),
            named_after_code=bool((self._of_names | self._of_classes) & _name_of(document)),
            writes_name=any(document.occurrences(each.name) for each in self._own),
            words_of_name=2 * self._shared(document, self._of_names),
            words_of_class=self._shared(document, self._of_classes),
            words_of_body=self._shared(document, self._of_bodies) / math.sqrt(len(self._of_bodies) or 1),
        )

    def _shared(self, document: Document, words: set[str]) -> float:
        """Each word gives at most 1: the more, the oftener this file writes it and the fewer others do."""
        counts, total = self._counts[document], len(self._counts) + 1
        return sum(
            math.log(total / self._writers[word], total) * counts[word] / (counts[word] + 1.5)
            for word in sorted(words & counts.keys())
        )


def _parts(text: str) -> list[str]:
    return [each.lower().removesuffix("s") for each in parts_of_names(text)]


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _parts(text)}


def _name_of(test: Document) -> set[str]:
    return _words([os.path.basename(stem_of(test.path))]) - {"test", "spec"}
