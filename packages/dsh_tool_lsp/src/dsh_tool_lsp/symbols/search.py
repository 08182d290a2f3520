"""The search for declarations in every server's files. Servers cap or skip these, so the syntax comes first."""

import asyncio
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from dsh_lsp import ErrorCode, LspError, Server, Symbol
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.model.requests import DocumentSymbols, WorkspaceSymbols
from dsh_tool_lsp.budget import Budget
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.catalogue import all_languages
from dsh_tool_lsp.languages.values import Declaration
from dsh_tool_lsp.project.syntax import declared_in
from dsh_tool_lsp.source.document import Document
from dsh_tool_lsp.symbols.outline import from_server, outline_of

Matches = Callable[[str], object]

_OUTLINE_SECONDS = 10


class DeclarationSearch:
    def __init__(self, job: Job, budget: Budget) -> None:
        self._job, self._budget = job, budget
        self.complete = True
        """False once the time ran out. What was not found may then be declared all the same."""
        self.failures: list[LspError] = []

    async def documents_with(self, name: str) -> list[Document]:
        """Those that may write a name, in any language's spelling of it."""
        files = self._job.files
        words = {each.bare(name) for each in all_languages()}
        return await files.holding(words, await files.served())

    async def named(self, name: str, documents: Sequence[Document]) -> list[Declaration]:
        """By the syntax; and by the server, where the syntax is not known."""
        found = await self._select(documents, lambda each: each.declared(each.language.bare(name)))
        return found + await self.from_servers(name, [each for each in documents if lacks_syntax(each)])

    async def holding(self, pieces: Sequence[str], documents: Sequence[Document]) -> list[Declaration]:
        """By the syntax alone: those whose name holds one of the pieces, in any case."""
        return await self._select(documents, partial(_holding, pieces=tuple(each.lower() for each in pieces)))

    async def from_servers(
        self, name: str, documents: Collection[Document], matches: Matches | None = None, *, outlines: bool = True
    ) -> list[Declaration]:
        """What the servers of some documents list under a name; and then, what those documents' outlines have."""
        by_server: dict[str, list[Document]] = {}
        servers: dict[str, Server] = {}
        for document in documents:
            if server := self._job.files.server_for(document.path):
                by_server.setdefault(server.name, []).append(document)
                servers[server.name] = server
        asked = (self._from_server(servers[key], name, some, matches, outlines) for key, some in by_server.items())
        return [each for found in await asyncio.gather(*asked) for each in found]

    async def _from_server(
        self, server: Server, name: str, documents: Sequence[Document], matches: Matches | None, outlines: bool
    ) -> list[Declaration]:
        job, found = self._job, list[Declaration]()
        try:
            symbols = await self._listed(server, name)
            found += await in_thread(partial(self._placed, symbols, documents))
            budget = self._budget.part(at_most=_OUTLINE_SECONDS)
            for document in documents if outlines else ():
                if budget.is_spent:
                    self.complete = False
                    break
                if source := job.files.source(document):
                    found += await outline_of(job, source)
        except LspError as error:
            if error.code is ErrorCode.DISPOSED:
                raise
            self.failures.append(error)
        is_wanted = matches or documents[0].language.bare(name).__eq__
        return list({each: each for each in found if is_wanted(each.name)}.values())

    async def _listed(self, server: Server, name: str) -> Sequence[Symbol]:
        """The server's own list has what macros declare. One that has no such list still has outlines."""
        job = self._job
        try:
            return (
                await job.servers.ask(WorkspaceSymbols(server.name, job.files.workspace, name), self._budget)
            ).symbols
        except LspError as error:
            if error.code is ErrorCode.UNSUPPORTED_OPERATION and job.servers.offers(server, DocumentSymbols):
                return ()
            raise

    def _placed(self, symbols: Iterable[Symbol], documents: Iterable[Document], check: Check) -> list[Declaration]:
        by_path: dict[str | None, list[Symbol]] = {}
        for symbol in symbols:
            by_path.setdefault(self._job.files.namer.path_of(symbol.location.uri), []).append(symbol)
        found: list[Declaration] = []
        for document in documents:
            check()
            found += from_server(document, by_path.get(document.path, ()))
        return found

    async def _select(
        self, documents: Sequence[Document], select: Callable[[Document], Iterable[Declaration]]
    ) -> list[Declaration]:
        found = await declared_in(documents, select, self._budget)
        self.complete &= found.complete
        return found.declarations


def lacks_syntax(document: Document) -> bool:
    return not document.has_syntax and not document.is_bundle


def writes_a_piece(document: Document, pieces: tuple[str, ...]) -> bool:
    def look() -> bool:
        return any(map(document.text.lower().__contains__, pieces))

    return document.remembered(("writes", pieces), look)


def _holding(document: Document, pieces: tuple[str, ...]) -> Sequence[Declaration]:
    def find() -> Sequence[Declaration]:
        pattern = re.compile(rf"(?<!\w)(?=\w*?(?:{'|'.join(map(re.escape, pieces))}))\w+", re.IGNORECASE)
        return document.declared_among(match.span() for match in pattern.finditer(document.text))

    if not document.has_syntax or not writes_a_piece(document, pieces):
        return ()
    return document.remembered(("holding", pieces), find)
