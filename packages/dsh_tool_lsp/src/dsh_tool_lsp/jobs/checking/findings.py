"""The errors that the files have, each with its age beside an earlier state, as far as one round of checking gets."""

import asyncio
import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack
from enum import Enum, auto
from functools import cache, cached_property
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError, Server
from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.threads import each_in_thread, in_thread
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.checking.loads import load_failures
from dsh_tool_lsp.jobs.checking.report import places_of_problems, unlisted_errors
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.meaning.problems.ages import says, stripped_lines
from dsh_tool_lsp.meaning.problems.history import History
from dsh_tool_lsp.meaning.problems.news import launch_checkers, news
from dsh_tool_lsp.meaning.problems.outcomes import Aged, Outcome
from dsh_tool_lsp.meaning.problems.records import Finding
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.states.compare import Difference
from dsh_tool_lsp.states.snapshot import Snapshot


class Age(Enum):
    NEW = auto()
    DOUBTED = auto()
    """The earlier files have it too, but perhaps only beside today's packages. It is tied to the change."""
    UNDATED = auto()
    """The earlier files could not be checked. It is tied to the change."""
    OLDER = auto()


class Marks(NamedTuple):
    """What an error keeps while lines shift around it. They are saved, so each text is only a digest."""

    file: str
    server: str
    code: str
    message: str
    line: str
    above: str
    """The nearest line that is not blank. Empty if there is none."""


class Fault(NamedTuple):
    marks: Marks
    position: tuple[int, int]
    age: Age
    is_rewritten: bool
    """Whether its line is new. If it is older all the same, it was taken for one of that line's earlier form."""

    @property
    def identity(self) -> tuple[Marks, tuple[int, int]]:
        """Among the findings for one state of the files."""
        return self.marks, self.position


class Findings(NamedTuple):
    errors: dict[Fault, Place | None]
    """An older one on an old line has its place only if that was asked for."""
    failures: Sequence[str] = ()
    """Why errors may be missing, though the check be finished."""
    is_finished: bool = True
    checked: int = 0
    seen: Collection[tuple[str, str]] = ()
    """Each server with each file that it has answered for."""
    blind: frozenset[str] = frozenset()
    """The servers that have failed, or stopped at an error."""
    is_the_past_unchecked: bool = False
    """Whether one has done so in the earlier state."""


async def findings_since(earlier: Snapshot | str, is_wanted: Callable[[Marks], bool], inquiry: Inquiry) -> Findings:
    """`earlier` may be a commit. `is_wanted` picks the older errors that need a place, and runs in a thread."""
    files, waiting = inquiry.files, inquiry.remarks.warnings  # so far, those of the servers that wait for trust
    with ExitStack() as held:
        history = await History.begin(inquiry, earlier, held)
        await launch_checkers(inquiry, history.changes)
        (_, outcomes), at_load = await asyncio.gather(news(inquiry, history), load_failures(inquiry, history.changes))
    finished = [each for each in outcomes if _is_finished(each)]
    failures = waiting
    for outcome in finished:
        failures += outcome.checked.warnings
        failures += (cause_of(each) for each in (outcome.failure, outcome.failure_of_the_past) if each)
    failures += unlisted_errors(files, [each for each in finished if not each.failure_of_the_past])
    marker = _Marker(files, history.changes)
    found = await in_thread(lambda _: {marker.of_problem(*each): each[:2] for each in _aged_errors(outcomes)})

    def needs_a_place(fault: Fault) -> bool:
        return fault.age is not Age.OLDER or fault.is_rewritten or is_wanted(fault.marks)

    wanted = await in_thread(lambda _: list(filter(needs_a_place, found)))
    places = await places_of_problems(files, inquiry.index, [found[each] for each in wanted])
    errors: dict[Fault, Place | None] = dict.fromkeys(found) | dict(zip(wanted, places, strict=True))
    errors |= {fault: place for place, fault in (await each_in_thread(marker.of_place, at_load.errors)).items()}
    return Findings(
        errors,
        failures,
        is_finished=len(finished) == len(outcomes) and at_load.is_finished,
        checked=sum(len(each.checked.files) + len(each.older) for each in outcomes),
        seen=await in_thread(lambda _: set(_seen(files, outcomes))),
        blind=frozenset(each.server.name for each in finished if each.failure or each.checked.has_stopped),
        is_the_past_unchecked=any(each.failure_of_the_past or each.stops_at_older_errors for each in finished),
    )


def is_timeout(error: LspError | None) -> bool:
    return error is not None and error.code is ErrorCode.TIMEOUT


def _is_finished(outcome: Outcome) -> bool:
    if outcome.failure:
        return not is_timeout(outcome.failure)
    return not (
        outcome.request.unreached(outcome.checked)
        or outcome.checked.is_cut_short
        or is_timeout(outcome.failure_of_the_past)
    )


def _aged_errors(outcomes: Sequence[Outcome]) -> Iterator[tuple[Server, Aged, Age]]:
    """What a server says while it loads may be wrong. An error whose age will soon be known waits for that."""
    for outcome in outcomes:
        if outcome.checked.is_cut_short and outcome.checked.warnings:
            continue
        unsure = Age.UNDATED if outcome.failure_of_the_past else Age.DOUBTED
        aged = [(each, unsure if each.doubt else Age.NEW) for each in outcome.listed]
        aged += ((each, Age.OLDER) for each in (*outcome.older, *outcome.counted))
        for each, age in aged:
            if each.problem.severity == "error" and not (each.doubt and is_timeout(outcome.failure_of_the_past)):
                yield outcome.server, each, age


def _seen(files: Files, outcomes: Sequence[Outcome]) -> Iterator[tuple[str, str]]:
    for outcome in (each for each in outcomes if not each.request.is_second_look):
        answered = (path for path, result in outcome.checked.files.items() if result.problems is not None)
        yield from ((outcome.server.name, files.namer.of_path(path).name) for path in answered)


class _Marker:
    """Its methods block."""

    def __init__(self, files: Files, changes: Difference) -> None:
        self._files, self._changes = files, changes
        self._old_lines = cache(lambda path: _lines_of(changes.former(path)))
        self._lines = cache(lambda path: split_lines(files.document(path).text))
        self._message = cache(lambda message: _digest(repr(says(Finding(0, "", "", message), ()))))

    def of_problem(self, server: Server, found: Aged, age: Age) -> Fault:
        place = self._files.place(found.problem.location)
        return self._fault(found.path, place, server.name, Finding.of(found.problem), age)

    def of_place(self, place: Place) -> Fault:
        """For an error that no server has found."""
        fields = dict(place.fields)
        finding = Finding(place.line - 1, "error", str(fields["code"]), str(fields["message"]))
        return self._fault(place.file.path or "", place, "", finding, Age.NEW)

    def _fault(self, path: str, place: Place, server: str, finding: Finding, age: Age) -> Fault:
        lines = self._lines(path)
        at = min(finding.line, len(lines) - 1)
        above = next((lines[number] for number in reversed(range(at)) if lines[number].strip()), "")
        marks = Marks(
            place.file.name, server, finding.code, self._message(finding.message), _digest(lines[at]), _digest(above)
        )
        return Fault(marks, (place.line, place.character), age, self._is_new(path, lines[at].strip()))

    def _is_new(self, path: str, line: str) -> bool:
        return path in self._changes.edits and line not in self._old_lines(path) and line not in self._lost_lines

    @cached_property
    def _lost_lines(self) -> set[str]:
        """They may have moved to another file."""
        edits = self._changes.edits.values()
        return {line for each in edits for line in _lines_of(each.old) - _lines_of(each.new)}


def _lines_of(document: Document | None) -> set[str]:
    return set(stripped_lines(document.text)) if document else set()


def _digest(text: str) -> str:
    """A formatter changes no word."""
    words = (" ".join(words_in(text[:1000])) or text.strip()[:1000]).encode(errors="replace")
    return hashlib.sha256(words).hexdigest()[:12] if words else ""
