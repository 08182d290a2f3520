"""The declarations with a name, in every server's files. Servers cap or skip these, so the text is searched too."""

import asyncio
import re
import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from itertools import islice

from dsh_lsp import ErrorCode, LspError, Server, Source, Symbol
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.routing import language_of
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.model.requests import DocumentSymbols, WorkspaceSymbols
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.scan import served_files, warn_of_misses
from dsh_tool_lsp.symbols.declared import Declared, Document
from dsh_tool_lsp.symbols.omitted import omitted

_SECONDS, _LAST_RESORT_SECONDS = 10, 3


async def outline_of(job: Job, source: Source) -> list[Declared]:
    symbols = (await job.ask(DocumentSymbols(source))).symbols

    def work(_: Check) -> list[Declared]:
        document = Document(job, str(source.path), source.text, source.language_id)
        listed = document.outline(symbols)
        found = {each.key: each for each in (*omitted(document, listed), *listed)}
        return [found[key] for key in sorted(found)]

    return await in_thread(work)


def whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def holding(*pieces: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?=\w*?(?:{'|'.join(map(re.escape, pieces))}))\w+", re.IGNORECASE)


class Search:
    """For `name`: exactly, or with `pieces`, every name that holds one of them in any case."""

    def __init__(self, job: Job, name: str, pieces: Sequence[str] = (), seconds: float = _SECONDS) -> None:
        self._job, self._name, self._pieces, self._seconds = job, name, pieces, seconds
        self._pattern = holding(*pieces) if pieces else whole(name)
        self.complete = True

    async def everywhere(self, *, outlined: bool = False) -> list[Declared]:
        """With `outlined`, a declaration of the very name is as its file's outline has it."""
        job = self._job
        feed = await job.feed(job.root)
        files = {name: await served_files(job, feed, server) for name, server in job.lsp.servers.items()}
        if not self._pieces:
            for name, paths in files.items():
                found = await feed.search(self._name, paths, lambda found: found)
                files[name] = frozenset(hit.path for hit in found.hits)
                warn_of_misses(job, found.misses)
        servers = [job.lsp.servers[name] for name, paths in files.items() if paths]
        outcomes = await asyncio.gather(*(self._of(each, files[each.name], outlined) for each in servers))
        failures = [failure for _, failure in outcomes if failure]
        if (
            failures
            and len(failures) == len(servers)
            and (self._pieces or failures[0].code is not ErrorCode.UNSUPPORTED_OPERATION)
        ):
            raise failures[0]
        for failure in failures:
            if self._pieces or failure.code is not ErrorCode.UNSUPPORTED_OPERATION:
                job.warnings.append(f"declarations may be missing: {failure.message.splitlines()[0]}")
        if not self.complete:
            job.warnings.append("not every file was searched in time; give more of the name, or narrow it with within")
        return [each for declared, _ in outcomes for each in declared]

    async def in_outlines(self) -> list[Declared]:
        """The last resort, for what neither the syntax nor a server's list has: a key, a destructured constant."""
        job, found = self._job, list[Declared]()
        feed, end = await job.feed(job.root), time.monotonic() + min(_LAST_RESORT_SECONDS, job.seconds_left / 2)
        for server in job.lsp.servers.values():
            hits = (await feed.search(self._name, await served_files(job, feed, server), lambda found: found)).hits
            with suppress(LspError):  # the search before this one has reported it
                for path in sorted(filter(job.wants, {hit.path for hit in hits})):
                    if time.monotonic() < end and await asyncio.to_thread(self._may_declare, server, path):
                        found += (each for each in await self._outline(path) if each.name == self._name)
        return found

    def _may_declare(self, server: Server, path: str) -> bool:
        document = Document(self._job, path, peek(path) or "", language_of(server, path) or "")
        roles = [document.role(*match.span()) for match in islice(whole(self._name).finditer(document.text), 100)]
        return not any(role.imported for role in roles) and not all(role.text or role.called for role in roles)

    async def _of(
        self, server: Server, paths: Collection[str], outlined: bool
    ) -> tuple[list[Declared], LspError | None]:
        job, found = self._job, dict[tuple[str, int, int], Declared]()
        written, unread = await in_thread(lambda check: self._written(server, paths, check))
        found |= {each.key: each for each in written}
        try:
            listed = await self._listed(server)
            found |= {
                each.key: each for each in await in_thread(lambda check: self._placed(server, listed, paths, check))
            }
            exact = {each.path for each in found.values() if outlined and each.name == self._name}
            end = time.monotonic() + min(self._seconds, job.seconds_left / 2)
            for path in (*unread, *sorted(exact.difference(unread))):
                if time.monotonic() > end:
                    self.complete &= path not in unread
                    break
                for each in await self._outline(path):
                    if self._pattern.fullmatch(each.name):
                        found[each.key] = each
        except LspError as error:
            if error.code is ErrorCode.DISPOSED:
                raise
            return list(found.values()), error
        return list(found.values()), None

    async def _listed(self, server: Server) -> Sequence[Symbol]:
        """The server's own list has what macros declare. One that has no such list still has outlines."""
        job = self._job
        try:
            request = WorkspaceSymbols(server.name, job.root, self._name)
            result = await job.lsp.ask(request, timeout=job.seconds_left * 0.8, report=job.report)
        except LspError as error:
            if error.code is ErrorCode.UNSUPPORTED_OPERATION and job.lsp.offers(server, DocumentSymbols):
                return ()
            raise
        job.warnings += result.warnings
        return result.symbols

    async def _outline(self, path: str) -> list[Declared]:
        try:
            return await outline_of(self._job, self._job.lsp.read(path, workspace=self._job.root))
        except LspError as error:
            if error.code is not ErrorCode.SOURCE_REJECTED:
                raise
            return []

    def _written(self, server: Server, paths: Iterable[str], check: Check) -> tuple[list[Declared], list[str]]:
        """What the syntax shows, and the files with a match whose syntax is not known."""
        end, found, unread = time.monotonic() + min(self._seconds, self._job.seconds_left / 3), list[Declared](), []
        pieces = [piece.lower() for piece in self._pieces]
        for path in sorted(filter(self._job.wants, paths)):
            check()
            if time.monotonic() > end:
                self.complete = False
                break
            text = peek(path) or ""
            if not pieces or any(map(text.lower().__contains__, pieces)):
                document = Document(self._job, path, text, language_of(server, path) or "")
                found += document.written(self._pattern)
                unread += [path] * (document.tree is None)
        return found, unread

    def _placed(
        self, server: Server, symbols: Iterable[Symbol], paths: Collection[str], check: Check
    ) -> list[Declared]:
        by_file: dict[str, list[Symbol]] = {}
        for symbol in symbols:
            path = self._job.namer.path_of(symbol.location.uri)
            if path and path in paths and self._job.wants(path) and self._pattern.search(symbol.name):
                by_file.setdefault(path, []).append(symbol)
        found: list[Declared] = []
        for path, some in by_file.items():
            check()
            document = Document(self._job, path, peek(path) or "", language_of(server, path) or "")
            found += (
                each for each in document.outline(some) if self._pattern.fullmatch(each.name) and not each.role.declares
            )
        return found
