"""The order of the test files. Where the calls do not settle it, the words that a file shares with the code do."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.languages.words import parts_of_names
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.tests.finder import TestHit, Way

_MAX_WEIGHED, _MAX_DECLARATIONS = 300, 20
_COST_OF_AN_IMPORT = 14


def ranked(
    files: Files, hits: Mapping[Document, Sequence[TestHit]], own: Sequence[Declaration], paths: Sequence[str]
) -> list[TestHit]:
    """The best hit of each file. Sure chains come first, the shortest first. It blocks."""
    best = {document: min(some, key=lambda each: (each.way, each.cost)) for document, some in hits.items()}
    named = _words(os.path.basename(stem_of(path)) for path in paths)
    nearest = sorted(best, key=lambda each: (named.isdisjoint(_name_of(each)), best[each].way, best[each].cost))
    evidence = _Evidence(files, nearest[:_MAX_WEIGHED], own[:_MAX_DECLARATIONS], named)

    def rank(document: Document) -> tuple[object, ...]:
        hit = best[document]
        by_calls = (hit.way, hit.cost) if hit.way <= Way.CALLS else (Way.POSSIBLE_CALLS, 0)
        return by_calls, -evidence.weight(document, hits[document]), document.path

    return [best[each] for each in sorted(best, key=rank)]


class _Evidence:
    def __init__(self, files: Files, tests: Sequence[Document], own: Sequence[Declaration], named: set[str]) -> None:
        self._own, self._of_files = own, named
        self._counts = {each: Counter(_parts(each.text)) for each in tests}
        self._writers = Counter(word for counts in self._counts.values() for word in counts)
        self._of_names = _words(each.name for each in own)
        self._of_classes = _words(name for each in own for name in each.containers)
        self._of_bodies = _words(map(files.text_of, own))

    def weight(self, document: Document, hits: Sequence[TestHit]) -> float:
        """The factors were checked against traced runs of the tests of four projects."""
        if document not in self._counts:
            return -math.inf
        calls = [each for each in hits if each.way is not Way.IMPORTS]
        cost = min((each.cost for each in calls), default=_COST_OF_AN_IMPORT)
        near_tests = {each.test for each in calls if each.cost <= cost + 2}
        return (
            -0.3 * cost
            + 0.5 * math.log1p(len(near_tests))
            + 0.5 * math.log1p(len(document.text))  # a long file runs more
            + 2 * bool(self._of_files & _name_of(document))
            + bool((self._of_names | self._of_classes) & _name_of(document))
            + any(document.occurrences(each.name) for each in self._own)
            + 2 * self._shared(document, self._of_names)
            + self._shared(document, self._of_classes)
            + self._shared(document, self._of_bodies) / math.sqrt(len(self._of_bodies) or 1)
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
