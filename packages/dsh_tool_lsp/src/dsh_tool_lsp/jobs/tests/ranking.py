"""The order of the test files: by the length of the chain of calls, and by the words that they share with the code."""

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
_COST_OF_A_POSSIBLE_NAME, _COST_OF_AN_IMPORT = 2, 14

_Hits = Mapping[Document, Sequence[TestHit]]


class Clues(NamedTuple):
    """What speaks for a test file. They are added up, and `scripts/benchmark tests` shows what each is worth."""

    short_chain: float
    named_alike: float
    """Its name shares a word with that of the function, its class or its file."""
    words_of_class: float
    """Its text has words of the class's name."""
    words_of_body: float
    """Its text has words that the function writes, those of its name too."""


class Prospect(NamedTuple):
    """A test file, by its surest hit. Only the nearest files are read for clues."""

    hit: TestHit
    clues: Clues | None


def ranked(files: Files, hits: _Hits, own: Sequence[Declaration], paths: Sequence[str]) -> list[TestHit]:
    """The surest hit of each file, the likeliest file first. It blocks."""
    return [each.hit for each in sorted(prospects(files, hits, own, paths), key=rank_of)]


def in_turns(orders: Iterable[Sequence[TestHit]]) -> list[TestHit]:
    """One order from those of several languages, so that none of them fills the first page."""
    numbered = [(_tier_of(hit), position, hit) for order in orders for position, hit in enumerate(order)]
    return [hit for _, _, hit in sorted(numbered, key=lambda each: each[:2])]


def _tier_of(hit: TestHit) -> Way:
    """A sure chain has no tier of its own: a test often takes another branch, and the clues are the better guide."""
    return hit.way if hit.way in (Way.CHANGED, Way.NAMES, Way.LOADED) else Way.CALLS


def rank_of(prospect: Prospect) -> tuple[Way, float, Way, int, str]:
    hit, clues = prospect
    return _tier_of(hit), -sum(clues) if clues else math.inf, hit.way, hit.cost, hit.test.path


def prospects(files: Files, hits: _Hits, own: Sequence[Declaration], paths: Sequence[str]) -> list[Prospect]:
    """It blocks."""
    best = {document: min(some, key=lambda each: (each.way, each.cost)) for document, some in hits.items()}
    own = own[:_MAX_DECLARATIONS]
    of_files = _words(os.path.basename(stem_of(path)) for path in paths)
    of_names = _words(each.name for each in own)
    of_classes = _words(name for each in own for name in each.containers)
    of_bodies = _words(map(files.text_of, own))
    nearest = sorted(best, key=lambda each: (of_files.isdisjoint(_name_of(each)), best[each].way, best[each].cost))
    vocabulary = _Vocabulary(nearest[:_MAX_WEIGHED])
    clues = {
        test: Clues(
            short_chain=-0.3 * min(map(_distance, hits[test])),
            named_alike=bool(_name_of(test) & (of_files | of_names | of_classes)),
            words_of_class=vocabulary.shared(test, of_classes),
            words_of_body=vocabulary.shared(test, of_bodies) / math.sqrt(len(of_bodies) or 1),
        )
        for test in nearest[:_MAX_WEIGHED]
    }
    return [Prospect(hit, clues.get(test)) for test, hit in best.items()]


def _distance(hit: TestHit) -> int:
    if hit.way is Way.POSSIBLE_NAMES:
        return hit.cost + _COST_OF_A_POSSIBLE_NAME
    return hit.cost if hit.way < Way.IMPORTS else _COST_OF_AN_IMPORT


class _Vocabulary:
    def __init__(self, tests: Sequence[Document]) -> None:
        self._counts = {each: Counter(_parts(each.text)) for each in tests}
        self._writers = Counter(word for counts in self._counts.values() for word in counts)

    def shared(self, test: Document, words: set[str]) -> float:
        """Each word gives at most 1: the more, the oftener this file writes it and the fewer others do."""
        counts, total = self._counts[test], len(self._counts) + 1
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
