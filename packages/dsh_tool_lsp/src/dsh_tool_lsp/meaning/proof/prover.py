"""Asking a server about the patched files, and comparing."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from dsh_lsp import ErrorCode, Location, LspError, Problem, Server, Source
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.trying import Examined, Trial, Tried
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.remarks import cause_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.proof.patched import EDITED, Patched
from dsh_tool_lsp.meaning.proof.proof import Complaint, Proof, Shift
from dsh_tool_lsp.meaning.servers import Answers, Failed, Servers
from dsh_tool_lsp.states.change import Change

_MAX_SHOWN = 500
"""A server holds each text that it is shown in memory."""
_LATE = "the time ran out"


class Claim(NamedTuple):
    """That after a change some names mean what they do now, and some files have no more errors than now."""

    change: Change
    names: Collection[Occurrence]
    files: Sequence[Document]


class _Asked(NamedTuple):
    file: Examined
    places: list[Occurrence]
    """One for each of its positions."""


class Prover:
    """For one call. It remembers what the server has said of today's files, since a change may be tried anew."""

    def __init__(self, files: Files, servers: Servers, server: Server) -> None:
        self._files, self._servers, self._server = files, servers, server
        self._meanings = Answers(files)
        self._problems: dict[str, Sequence[Problem] | None] = {}

    def definitions_of(self, place: Occurrence) -> Sequence[Location]:
        """In today's files, for a name of a claim."""
        return self._meanings.at(place)

    async def prove(self, claim: Claim, budget: Budget) -> Proof:
        """A server that fails leaves the proof lacking, and raises nothing."""
        changed = await in_thread(lambda _: [self._files.document(path) for path in sorted(claim.change.old_paths)])
        shown = list(filter(self._is_given, changed))
        if len(shown) > _MAX_SHOWN:
            return Proof(lacks=f"it changes more than {_MAX_SHOWN} files")
        try:
            proof = await self._prove(claim, shown, budget)
        except LspError as error:
            if error.code is ErrorCode.UNSUPPORTED_OPERATION:
                return Proof(lacks=f'server "{self._server.name}" cannot be asked about patched files')
            return Proof(lacks=_LATE if error.code is ErrorCode.TIMEOUT else cause_of(error))
        if others := [each.path for each in changed if self._files.source(each) and not self._is_given(each)]:
            return proof._replace(lacks=proof.lacks or f"another server has {self._files.some_of(others)}")
        return proof

    def _is_given(self, document: Document) -> bool:
        return self._files.server_for(document.path) is self._server and self._files.source(document) is not None

    async def _prove(self, claim: Claim, shown: Sequence[Document], budget: Budget) -> Proof:
        names = [each for each in claim.names if self._is_given(each.document)]
        unasked = [each for each in names if not self._meanings.has(each)]
        self._meanings |= await self._servers.definitions(unasked, budget.half())
        checked = [each for each in dict.fromkeys([*shown, *claim.files]) if self._is_given(each)]

        def prepare(_: object) -> tuple[Patched, list[Source], dict[Document, _Asked]]:
            patched, meaningful = Patched(self._files, claim.change), by_document(filter(self._meanings.at, names))
            documents = dict.fromkeys([*checked, *meaningful])
            asked = {each: _asked(patched, each, meaningful.get(each, ()), each in checked) for each in documents}
            return patched, patched.texts(shown), asked

        patched, texts, asked = await in_thread(prepare)
        tried = await self._try(texts, [each.file for each in asked.values()], budget.most())
        complaints = await in_thread(lambda _: _complaints(patched, tried))
        await self._learn_problems({each.place.document for each in complaints}, budget)
        proof = await in_thread(lambda _: self._compared(patched, asked, tried, complaints))
        return proof._replace(lacks=self._why_unasked(names) or proof.lacks)

    async def _try(self, texts: Sequence[Source], files: Sequence[Examined], budget: Budget) -> Tried:
        trial = Trial(self._server.name, self._files.workspace, texts, files, budget.most().seconds_left)
        return await self._servers.ask_aside(trial, budget)

    async def _learn_problems(self, documents: Collection[Document], budget: Budget) -> None:
        """Of today's files. That is needed only for those that have some once they are patched."""
        sources = (self._files.source(each) for each in documents if each.path not in self._problems)
        if files := [Examined(each, is_checked=True) for each in sources if each]:
            tried = await self._try((), files, budget)
            self._problems |= {path: each.problems for path, each in tried.problems.items()}

    def _why_unasked(self, names: Sequence[Occurrence]) -> str:
        for answer in map(self._meanings.get, names):
            if answer is None:
                return _LATE
            if isinstance(answer, Failed):
                return answer.cause
        return ""

    def _compared(
        self, patched: Patched, asked: Mapping[Document, _Asked], tried: Tried, complaints: Sequence[Complaint]
    ) -> Proof:
        """It blocks."""
        shifts, lacks, kept, checked = list[Shift](), list[str](), 0, 0
        new, with_complaints = self._new_among(complaints), {each.place.document for each in complaints}
        for document, (file, places) in asked.items():
            after, lack = _definitions(tried, file, places)
            own = list(filter(None, (self._shift(patched, *each) for each in after.items())))
            shifts, kept = shifts + own, kept + len(after) - len(own)
            if file.is_checked:
                lack = lack or self._why_unchecked(tried, file, document, document in with_complaints)
                checked += not lack
            lacks += filter(None, [lack])
        errors, warnings = ([each for each in new if each.problem.severity == kind] for kind in ("error", "warning"))
        return Proof(shifts, errors, warnings, kept, checked, next(iter(lacks), ""))

    def _why_unchecked(self, tried: Tried, file: Examined, today: Document, has_complaints: bool) -> str:
        result = tried.problems.get(str(file.source.path))
        if result is None or (has_complaints and self._problems.get(today.path) is None):
            return next(iter(tried.warnings), _LATE)
        if result.problems is None:
            return next(iter(result.warnings), f"{self._files.name_of(today.path)} was not checked")
        return ""

    def _shift(self, patched: Patched, place: Occurrence, definitions: Sequence[Location]) -> Shift | None:
        before = frozenset(map(patched.landing_before, self._meanings.at(place)))
        after = frozenset(map(patched.landing_after, definitions))
        if before == after:
            return None
        if place.role.shorthand and patched.is_edited(place) and after >= before - {EDITED} and after:
            return None  # of its two meanings, a server may have given one
        return Shift(place, before, after)

    def _new_among(self, complaints: Sequence[Complaint]) -> list[Complaint]:
        """Each of today's problems excuses one on its line. Their words may differ, as they hold names."""
        had = Counter(_kind_of(path, each) for path, some in self._problems.items() for each in some or ())
        new = []
        for each in complaints:
            kind = _kind_of(each.place.path, each.problem, each.place.position.line)
            had[kind] -= 1
            if had[kind] < 0 and self._problems.get(each.place.path) is not None:
                new.append(each)
        return new


def _asked(patched: Patched, today: Document, places: Sequence[Occurrence], is_checked: bool) -> _Asked:
    source, spots = patched.source_of(today), [(each, at) for each in places for at in patched.positions_of(each)]
    assert source
    return _Asked(Examined(source, [at for _, at in spots], is_checked), [each for each, _ in spots])


def _definitions(
    tried: Tried, file: Examined, places: Sequence[Occurrence]
) -> tuple[dict[Occurrence, list[Location]], str]:
    """Those of each place that has a whole answer, and why another has none."""
    found = tried.definitions.get(str(file.source.path))
    if found is None:
        return {}, next(iter(tried.warnings), _LATE) if places else ""
    definitions, unanswered, lack = dict[Occurrence, list[Location]](), set[Occurrence](), ""
    for index, (place, answer) in enumerate(zip(places, found.definitions, strict=True)):
        definitions.setdefault(place, []).extend(answer or ())
        if answer is None or index in found.failures:
            unanswered.add(place)
            lack = _LATE if answer is None else found.failures[index]
    return {place: some for place, some in definitions.items() if place not in unanswered}, lack


def _complaints(patched: Patched, tried: Tried) -> list[Complaint]:
    """The errors and warnings of the patched files, new or not."""
    problems = ((path, each) for path, result in tried.problems.items() for each in result.problems or ())
    grave = ((path, each) for path, each in problems if each.severity != "info")
    return [Complaint(patched.today(path, each.location.range), each) for path, each in grave]


def _kind_of(path: str, problem: Problem, line: int | None = None) -> Hashable:
    return path, problem.location.range.start.line if line is None else line, problem.severity, problem.code
