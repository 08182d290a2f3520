"""Asking one server about many files. What a call that ran out of time has learnt is kept for the next."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from dsh_lsp import ErrorCode, LspError, Problems, Server, Source
from dsh_lsp.kit.routing import language_of
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.model.checking import Check, Checked
from dsh_lsp.model.requests import Diagnostics
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.project.progress import Progress
from dsh_tool_lsp.remarks import cause_of
from dsh_tool_lsp.source.document import Document

_AT_ONCE = 256


class Checker:
    def __init__(self, job: Job, server: Server, progress: Progress) -> None:
        self.server = server
        self.now, self.before = progress.now[server.name], progress.before[server.name]
        """By path. A file that is missing was not reached."""
        self.failure: LspError | None = None
        self.outside_build: set[str] = set()
        self._job = job
        self._only_in_build: Collection[str] = ()

    def has(self, path: str) -> bool:
        return self.server in self._job.files.checkers_of(path)

    async def files(self) -> frozenset[str]:
        return await (await self._job.files.feed()).project_files(("checked by", self.server.name), self.has)

    def source(self, document: Document, text: str | None = None) -> Source:
        language_id = language_of(self.server, document.path) or ""
        workspace = self._job.files.workspace
        return Source(workspace, Path(document.path), document.text if text is None else text, language_id)

    async def introduce(self, changed: Sequence[str], created: Collection[str]) -> Checked:
        """How the server checks, and which of some changed files it reads beside its own."""
        if not self._job.servers.offers(self.server, Check):
            return Checked()
        request = Check(self.server.name, self._job.files.workspace, (), 0, changed=changed, created=created)
        return await self._job.servers.ask(request, self._job.budget.part(0.9))

    async def check(self, paths: Sequence[str], budget: Budget, only_in_build: Collection[str] = ()) -> None:
        """In the order given, for as long as there is time."""
        self._only_in_build = only_in_build
        waiting = [path for path in paths if path not in self.now]
        for first in range(0, len(waiting), _AT_ONCE):
            if budget.is_spent or self.failure:
                return
            sources = await in_thread(partial(self._sources, waiting[first : first + _AT_ONCE]))
            await self._ask(sources, (), budget, self.now)

    async def check_as_before(self, sources: Sequence[Source], pretended: Sequence[Source], budget: Budget) -> None:
        if self._job.servers.offers(self.server, Check):
            waiting = [each for each in sources if not self._has_answer_before(str(each.path))]
            await self._ask(waiting, pretended, budget, self.before)

    def _has_answer_before(self, path: str) -> bool:
        return path in self.before and self.before[path].problems is not None and not self.before[path].warnings

    def _sources(self, paths: Sequence[str], _: object) -> list[Source]:
        sources = []
        for document in map(self._job.files.document, paths):
            if document.utf8 and not document.is_bundle:
                sources.append(self.source(document))
            else:
                name = self._job.files.namer.of_path(document.path).name
                cause = "minified or bundled" if document.utf8 else "too large, or not UTF-8 text"
                self.now[document.path] = Problems(None, [f"{name} was not checked, since it is {cause}"])
        return sources

    async def _ask(
        self, sources: Sequence[Source], pretended: Sequence[Source], budget: Budget, found: dict[str, Problems]
    ) -> None:
        job = self._job
        if not sources or budget.is_spent:
            return
        try:
            if not job.servers.offers(self.server, Check):
                await self._ask_one_by_one(sources, budget, found)
                return
            seconds, workspace = budget.seconds_left, job.files.workspace
            request = Check(self.server.name, workspace, sources, seconds, pretended, only_in_build=self._only_in_build)
            checked = await job.servers.ask(request, job.budget.part(0.95))
            found |= {str(source.path): each for source, each in zip(sources, checked.files, strict=True) if each}
            self.outside_build.update(checked.outside_build)
        except LspError as error:
            self.fail(error)

    async def _ask_one_by_one(self, sources: Sequence[Source], budget: Budget, found: dict[str, Problems]) -> None:
        for source in sources:
            if self.server is not self._job.files.checkers_of(str(source.path))[0]:
                cause = f'its host "{self.server.host}" cannot be asked beside another server'
                raise LspError(ErrorCode.UNSUPPORTED_OPERATION, cause)
            found[str(source.path)] = await self._job.servers.ask_aside(Diagnostics(source), budget)

    def fail(self, error: LspError) -> None:
        self.failure = error
        self._job.remarks.warn(f'what server "{self.server.name}" would find is missing: {cause_of(error)}')
