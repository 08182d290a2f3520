"""What a server says of the patched files, held against what it says of today's. It asks nothing, and blocks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_lsp import Location, Problem
from dsh_lsp.model.trying import Examined, Tried
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.proof.complaints import new_complaints
from dsh_tool_lsp.meaning.proof.meanings import Meanings
from dsh_tool_lsp.meaning.proof.patched import Patched
from dsh_tool_lsp.meaning.proof.proof import Complaint, Proof, Shift
from dsh_tool_lsp.meaning.servers import Answers

LATE = "the time ran out"


class Today(NamedTuple):
    meanings: Answers
    problems: dict[str, Sequence[Problem]]
    """Of the files for which they were needed."""


class Questioned(NamedTuple):
    path: str
    """As `Patched` knows the file."""
    file: Examined
    places: Sequence[Occurrence]
    """One of today's for each of the file's positions."""


class Comparison:
    def __init__(self, files: Files, patched: Patched, asked: Sequence[Questioned], tried: Tried, today: Today) -> None:
        self._patched, self._asked, self._tried, self._today = patched, asked, tried, today
        self._lacks: list[str] = []
        self._shifts, self._kept = list[Shift](), 0
        meanings = Meanings(files, patched)
        for place, after in (each for one in asked for each in self._answers_in(one)):
            before = today.meanings.at(place)
            if shift := meanings.shift_of(place, before, after):
                self._shifts.append(shift)
            else:
                self._kept += bool(before)
        self._problems = {each.path: found for each in asked if (found := self._grave_problems_in(each))}

    @property
    def in_doubt(self) -> set[str]:
        """The files whose problems of today `proof` needs."""
        newly_meant = {each.place.path for each in self._shifts if not each.before}
        return newly_meant.union(*map(self._patched.tracing.sources_of, self._problems))

    def proof(self) -> Proof:
        unknown = self.in_doubt - self._today.problems.keys()
        unchecked = [self._why_unchecked(each, unknown) for each in self._asked if each.file.is_checked]
        shifts, new = [each for each in self._shifts if not self._mends_an_error(each)], self._new_complaints(unknown)
        errors, warnings = ([each for each in new if each.problem.severity == kind] for kind in ("error", "warning"))
        lacks = next(filter(None, [*self._lacks, *unchecked]), "")
        return Proof(shifts, errors, warnings, self._kept, unchecked.count(""), lacks)

    def _answers_in(self, asked: Questioned) -> Iterator[tuple[Occurrence, list[Location]]]:
        """Each place that has a whole answer, with its definitions after the change."""
        found = self._tried.definitions.get(str(asked.file.source.path))
        answers = found.definitions if found else [None] * len(asked.places)
        failures = found.failures if found else {}
        definitions, unanswered = dict[Occurrence, list[Location]](), set[Occurrence]()
        for index, (place, answer) in enumerate(zip(asked.places, answers, strict=True)):
            definitions.setdefault(place, []).extend(answer or ())
            if answer is None or index in failures:
                unanswered.add(place)
                self._lacks.append(failures.get(index) or self._why_unreached)
        return (each for each in definitions.items() if each[0] not in unanswered)

    def _grave_problems_in(self, asked: Questioned) -> list[Problem]:
        result = self._tried.problems.get(str(asked.file.source.path))
        return [each for each in result.problems or () if each.severity != "info"] if result else []

    def _mends_an_error(self, shift: Shift) -> bool:
        """The new name may have been written before the symbol had it."""
        problems, line = self._today.problems.get(shift.place.path, ()), shift.place.position.line
        return not shift.before and any(
            each.location.range.start.line <= line <= each.location.range.end.line for each in problems
        )

    def _new_complaints(self, unknown: set[str]) -> list[Complaint]:
        patched, known = self._patched, self._today.problems
        datable = (path for path in self._problems if unknown.isdisjoint(patched.tracing.sources_of(path)))
        return [each for path in datable for each in new_complaints(patched, path, self._problems[path], known)]

    def _why_unchecked(self, asked: Questioned, unknown: set[str]) -> str:
        result = self._tried.problems.get(str(asked.file.source.path))
        if result and result.problems is None:
            return next(iter(result.warnings), f"{asked.file.source.path.name} was not checked")
        if result is None or not unknown.isdisjoint(self._patched.tracing.sources_of(asked.path)):
            return self._why_unreached
        return ""

    @property
    def _why_unreached(self) -> str:
        return next(iter(self._tried.warnings), LATE)
