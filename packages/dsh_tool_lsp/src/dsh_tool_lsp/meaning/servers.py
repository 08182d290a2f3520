"""Asking the servers within a call's budget."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from dsh_lsp import ErrorCode, Location, Lsp, LspError, Position, Server, Source
from dsh_lsp.model.requests import Definitions, InFile, R, Request
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Cause, Gap
from dsh_tool_lsp.asking.remarks import Remarks, cause_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence, by_document

_AT_ONCE = 400


class Failed(NamedTuple):
    cause: str


class Answers(dict[Occurrence, Sequence[Location] | Failed]):
    """The definitions of some places. One that was not reached in time is left out."""

    def __init__(self, files: Files) -> None:
        self._files = files

    def at(self, place: Occurrence) -> Sequence[Location]:
        """Empty also where the server failed or was not asked, so an empty one is evidence of nothing."""
        answer = self.get(place, ())
        return () if isinstance(answer, Failed) else answer

    def has(self, place: Occurrence) -> bool:
        """Whether the server has answered, and not failed."""
        return place in self and not isinstance(self[place], Failed)

    def gaps(self, asked: Iterable[Occurrence]) -> set[Gap]:
        """Why some places that a server is given have no answer."""
        gaps = {Gap(Cause.FAILED, detail=each.cause) for each in self.values() if isinstance(each, Failed)}
        if any(each not in self and self._files.source(each.document) for each in asked):
            gaps.add(Gap(Cause.NO_TIME))
        return gaps

    def paths(self, place: Occurrence) -> list[str | None]:
        return list(map(self._files.path_of, self.at(place)))

    def landings(self, place: Occurrence) -> list[Occurrence | None]:
        """None stands for a definition that is on another name. It blocks."""
        return [self._files.occurrence_at(each, place.name) for each in self.at(place)]


class _Batch(NamedTuple):
    server: Server
    files: list[tuple[Source, Sequence[Position]]]
    asked: list[Occurrence]


class Servers:
    def __init__(
        self, lsp: Lsp, files: Files, budget: Budget, remarks: Remarks, report: Callable[[str], None] | None
    ) -> None:
        self._lsp, self._files, self._budget, self._remarks, self._report = lsp, files, budget, remarks, report
        self._stalled: dict[str, Failed] = {}
        """A server that has failed a whole batch is not waited for again in this call."""

    def aside(self, budget: Budget, remarks: Remarks) -> "Servers":
        """The same servers under another budget, with remarks that are not the call's."""
        return Servers(self._lsp, self._files, budget, remarks, self._report)

    def of(self, source: Source) -> Server:
        server = self._lsp.server_for(source.path)
        assert server  # else it could not have been read
        return server

    async def ask(self, request: Request[R], budget: Budget | None = None, *, has_own_answer: bool = False) -> R:
        """Ask, and take over the result's notes and warnings. `CallTime` explains `has_own_answer`."""
        result = await self.ask_aside(request, budget or self._budget, has_own_answer=has_own_answer)
        if not isinstance(request, InFile) or request.source.on_disk:
            self._remarks.take_from(result)
        return result

    async def ask_aside(self, request: Request[R], budget: Budget, *, has_own_answer: bool = False) -> R:
        """Ask about something else than the caller did. The result's remarks would only mislead."""
        seconds = round(budget.seconds_left, 2)
        if not seconds:
            raise LspError(
                ErrorCode.TIMEOUT, f"the call's time ran out before {request.operation} was asked; call again"
            )
        call = self._budget.call._replace(has_own_answer=has_own_answer)
        return await self._lsp.ask(request, timeout=seconds, report=self._report, call=call)

    async def definitions(self, occurrences: Sequence[Occurrence], budget: Budget) -> Answers:
        """In the order given, each from its own file's server."""
        found = Answers(self._files)
        for batch in self._batches(occurrences):
            name = batch.server.name
            if name not in self._stalled and not budget.is_spent:
                try:
                    await self._resolve(batch, budget, found)
                except LspError as error:
                    if error.code is not ErrorCode.TIMEOUT:
                        self._stalled[name] = Failed(cause_of(error))
            if name in self._stalled:
                found.update({each: self._stalled[name] for each in batch.asked if each not in found})
        return found

    def _batches(self, occurrences: Sequence[Occurrence]) -> Iterator[_Batch]:
        filling: dict[str, _Batch] = {}
        for document, some in by_document(occurrences).items():
            source = self._files.source(document)
            if source is None:
                continue
            server = self.of(source)
            for first in range(0, len(some), _AT_ONCE):
                piece = some[first : first + _AT_ONCE]
                batch = filling.setdefault(server.name, _Batch(server, [], []))
                batch.files.append((source, [each.asked_at for each in piece]))
                batch.asked.extend(piece)
                if len(batch.asked) >= _AT_ONCE:
                    yield filling.pop(server.name)
        yield from filling.values()

    async def _resolve(self, batch: _Batch, budget: Budget, found: Answers) -> None:
        request = Definitions(batch.server.name, self._files.workspace, batch.files, budget.seconds_left)
        result = await self.ask_aside(request, self._budget.most())
        for index, (occurrence, locations) in enumerate(zip(batch.asked, result.definitions, strict=True)):
            if index in result.failures:
                found[occurrence] = Failed(result.failures[index])
            elif locations is not None:
                found[occurrence] = locations
