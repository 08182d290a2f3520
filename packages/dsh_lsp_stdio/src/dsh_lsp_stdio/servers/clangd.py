"""clangd. It watches no file, and indexes only what compile_commands.json lists."""

import asyncio
import os
import re
from collections.abc import Collection, Sequence

from dsh_lsp import Hover, Locations, Operation
from dsh_lsp.disk.tree import Change, Kind
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.uris import path_of
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, files_in
from dsh_lsp_stdio.servers.clangd_index import HEADERS, SOURCES, Coverage
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.unsearched import naming
from dsh_lsp_stdio.wire.connection import ResponseError

# Up to this many files are parsed without asking whether they could bear on the answer.
_FEW = 16


class Clangd(Profile):
    name = "clangd"
    programs = ("clangd",)
    arguments = ("--limit-references=0",)
    sources = SOURCES
    project_files = re.compile(r"compile_commands\.json|compile_flags\.txt|\.clangd")

    async def survey(self) -> None:
        files = await self.feed.files(self.is_source)
        self._coverage = await asyncio.to_thread(Coverage, files, self.client.launch.options.args, str(self.root))
        self._indexed: set[str] = set()

    def text_for(self, text: str) -> str:
        """Its lexer takes a lone CR for a line break, and its LSP layer does not."""
        return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text

    def is_outdated(self, changes: Sequence[Change]) -> bool:
        return super().is_outdated(changes) or self._coverage.database_changed()

    async def update(self, changes: Sequence[Change]) -> None:
        edits = self.edits(changes)
        await asyncio.to_thread(self._coverage.update, edits)
        if len(edits) <= _FEW:  # a file may use a name through a macro, and never write it
            await self._parse([change.path for change in edits if change.kind is not Kind.DELETED])

    async def answer(self, exchange: Exchange) -> Locations | Hover:
        try:
            if exchange.query.operation is Operation.HOVER:
                return await exchange.ask()
            return await self._locate(exchange)
        finally:
            if peek(exchange.path) != exchange.query.source.text:  # its index keeps the text that it was last sent
                self._coverage.doubtful.add(exchange.path)

    def means_nothing(self, error: ResponseError) -> bool:
        return bool(re.search("(out of range|is invalid for line|negative)", error.message))

    async def _locate(self, exchange: Exchange) -> Locations:
        database = self._coverage.database_of(exchange.path)
        if database is None:
            exchange.warnings.append(
                "clangd found no compile_commands.json, so references in other files may be missing; generate "
                "one with `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make`"
            )
        elif database.problem:
            exchange.warnings.append(f"{exchange.listed([database.path])} {database.problem}; generate it again")
        elif database.path not in self._indexed and await exchange.wait(self._index(exchange.path), "indexing"):
            self._indexed.add(database.path)
            await asyncio.to_thread(self._coverage.trust, database)
        self._coverage.doubtful.discard(exchange.path)
        answer = await self._ask(exchange)
        while not exchange.late and (suspects := await self._suspects(exchange, files_in(answer))):
            await exchange.wait(
                self._parse(suspects), f"parsing files that its index lacks ({exchange.listed(suspects)})"
            )
            answer = await self._ask(exchange)
        return answer

    async def _ask(self, exchange: Exchange) -> Locations:
        """The index never forgets a deleted file."""
        answer = await exchange.ask()
        assert isinstance(answer, Locations)
        gone = {path for path in files_in(answer) if not os.path.exists(path)}
        return Locations([item for item in answer.locations if path_of(item.uri) not in gone]) if gone else answer

    async def _suspects(self, exchange: Exchange, answered: set[str]) -> list[str]:
        """The files that the index may be wrong about, and that could bear on this answer."""
        doubtful = self._coverage.doubtful
        if not doubtful:
            return []
        suspects = sorted(doubtful & answered)
        if exchange.searches or all(path.endswith(HEADERS) for path in answered):
            named = await naming(exchange.word, doubtful - answered)
            if len(named) > _FEW and all(map(self._coverage.knows, answered)):
                named = sorted(self._coverage.includers(answered).intersection(named))
            suspects += named
        return suspects

    async def _index(self, path: str) -> None:
        """Opening a file loads its database; by the time that it is parsed, indexing has been announced."""
        await self._symbols(path)
        await self.client.until_idle()

    async def _parse(self, paths: Collection[str]) -> None:
        waiting = list(paths)

        async def work() -> None:
            while waiting:
                path = waiting.pop()
                with self.client.documents.opened(
                    path, self.text_for(peek(path) or ""), self.client.language_of(path) or "cpp"
                ):
                    await self._symbols(path)
                self._coverage.doubtful.discard(path)

        await asyncio.gather(*(work() for _ in range(min(len(waiting), os.cpu_count() or 1))))

    async def _symbols(self, path: str) -> None:
        await self.client.round_trip("textDocument/documentSymbol", {"textDocument": identifier(path)})
