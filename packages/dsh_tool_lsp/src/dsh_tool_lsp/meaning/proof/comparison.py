"""What a server says of the patched files, held against what it says of today's. It asks nothing, and blocks."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from dsh_lsp import Location, Problem
from dsh_lsp.model.trying import Examined, Tried
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.proof.patched import EDITED, Patched
from dsh_tool_lsp.meaning.proof.proof import Complaint, Proof, Shift
from dsh_tool_lsp.meaning.servers import Answers

LATE = "the time ran out"


class Today(NamedTuple):
    meanings: Answers
    problems: dict[str, Sequence[Problem]]
    """Of the files for which they were needed."""


class Questioned(NamedTuple):
    today: Document
    file: Examined
    places: Sequence[Occurrence]
    """One for each of the file's positions."""


class Comparison:
    def __init__(self, patched: Patched, asked: Sequence[Questioned], tried: Tried, today: Today) -> None:
        self._patched, self._asked, self._tried, self._today = patched, asked, tried, today
        self._lacks: list[str] = []
        meanings = [each for one in asked for each in self._meanings_in(one)]
        self._shifts = [each for each in meanings if not self._is_kept(each)]
        self._kept = sum(bool(each.before) for each in meanings if self._is_kept(each))
        problems = ((path, each) for path, result in tried.problems.items() for each in result.problems or ())
        grave = ((path, each) for path, each in problems if each.severity != "info")
        self._complaints = [Complaint(patched.today(path, each.location.range), each) for path, each in grave]

    @property
    def in_doubt(self) -> set[Document]:
        """The files whose problems of today `proof` needs."""
        newly_meant = (each.place.document for each in self._shifts if not each.before)
        return {*newly_meant, *(each.place.document for each in self._complaints)}

    def proof(self) -> Proof:
        in_doubt = self.in_doubt
        unchecked = [self._why_unchecked(each, in_doubt) for each in self._asked if each.file.is_checked]
        shifts, new = [each for each in self._shifts if not self._mends_an_error(each)], self._new_complaints()
        errors, warnings = ([each for each in new if each.problem.severity == kind] for kind in ("error", "warning"))
        lacks = next(filter(None, [*self._lacks, *unchecked]), "")
        return Proof(shifts, errors, warnings, self._kept, unchecked.count(""), lacks)

    def _meanings_in(self, asked: Questioned) -> Iterator[Shift]:
        """Of each place that has a whole answer, be it the same as before or not."""
        found = self._tried.definitions.get(str(asked.file.source.path))
        answers = found.definitions if found else [None] * len(asked.places)
        failures = found.failures if found else {}
        definitions, unanswered = dict[Occurrence, list[Location]](), set[Occurrence]()
        for index, (place, answer) in enumerate(zip(asked.places, answers, strict=True)):
            definitions.setdefault(place, []).extend(answer or ())
            if answer is None or index in failures:
                unanswered.add(place)
                self._lacks.append(failures.get(index) or self._why_unreached)
        for place in (each for each in definitions if each not in unanswered):
            before = frozenset(map(self._patched.landing_before, self._today.meanings.at(place)))
            yield Shift(place, before, frozenset(map(self._patched.landing_after, definitions[place])))

    def _is_kept(self, meaning: Shift) -> bool:
        place, before, after = meaning
        if not before:
            return EDITED not in after
        if place.role.shorthand and self._patched.is_edited(place):  # of its two meanings, a server may have given one
            return bool(after) and after >= before - {EDITED}
        return before == after

    def _mends_an_error(self, shift: Shift) -> bool:
        """The new name may have been written before the symbol had it."""
        problems, line = self._today.problems.get(shift.place.path, ()), shift.place.position.line
        return not shift.before and any(
            each.location.range.start.line <= line <= each.location.range.end.line for each in problems
        )

    def _new_complaints(self) -> list[Complaint]:
        """Each of today's problems excuses one on its line. Their words may differ, as they hold names."""
        known, new = self._today.problems, []
        had = Counter(_kind_of(path, each.location.range.start.line, each) for path in known for each in known[path])
        for each in self._complaints:
            kind = _kind_of(each.place.path, each.place.position.line, each.problem)
            had[kind] -= 1
            if had[kind] < 0 and each.place.path in known:
                new.append(each)
        return new

    def _why_unchecked(self, asked: Questioned, in_doubt: set[Document]) -> str:
        result = self._tried.problems.get(str(asked.file.source.path))
        if result and result.problems is None:
            return next(iter(result.warnings), f"{asked.file.source.path.name} was not checked")
        if result is None or (asked.today in in_doubt and asked.today.path not in self._today.problems):
            return self._why_unreached
        return ""

    @property
    def _why_unreached(self) -> str:
        return next(iter(self._tried.warnings), LATE)


def _kind_of(path: str, line: int, problem: Problem) -> Hashable:
    return path, line, problem.severity, problem.code
