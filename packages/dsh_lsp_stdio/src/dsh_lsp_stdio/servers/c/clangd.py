"""clangd. It watches no file, and indexes only what compile_commands.json lists."""

import asyncio
import itertools
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from dsh_lsp import Position, Result, Source
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.requests import Describe, Diagnostics, DocumentSymbols
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.protocol.contents import files_in, without_files
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, position_params
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.protocol.settings import without_flag
from dsh_lsp_stdio.servers.c.database import Database, Databases
from dsh_lsp_stdio.servers.c.index import FRAGMENTS, HEADERS, SOURCES, Coverage
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions
from dsh_lsp_stdio.servers.unsearched import naming
from dsh_lsp_stdio.wire.connection import ResponseError

# Up to this many files are parsed without asking whether they could bear on the answer.
_FEW = 16
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(if|el|endif)", re.MULTILINE)
_PROSE = (".md", ".rst")


class Clangd(Profile):
    @classmethod
    def without_build_folders(cls, options: Options, *, is_export: bool) -> Options:
        """An export has no index. A database that the entry names is only read, and clangd is given our copy."""
        options = super().without_build_folders(options, is_export=is_export)
        if not is_export:
            return options
        arguments = without_flag(options.args, "background-index", takes_a_word=False)
        rest = dict(options.initialization_options)
        if named := rest.pop("compilationDatabasePath", None):
            arguments = without_flag(arguments, "compile-commands-dir", takes_a_word=True)
            arguments.append(f"--compile-commands-dir={named}")
        return evolve(options, args=arguments, initialization_options=rest)

    async def survey(self) -> None:
        self._coverage = await asyncio.to_thread(Coverage, await self.feed.files(bool), super().is_source)
        self.input_files |= self._coverage.beyond(str(self.root))
        named = self.client.launch.options.initialization_options.get("compilationDatabasePath")
        arguments = [f"--compile-commands-dir={named}"] if named else self.client.launch.options.args
        self._databases = Databases(arguments, str(self.root), self.cache, self.guard.export)
        listed = await self.feed.files(lambda path: os.path.basename(path) == "compile_commands.json")
        await asyncio.to_thread(self._databases.search, listed)
        self._has_copy = await asyncio.to_thread(self._databases.copy, await self.feed.files(super().is_source))
        self.client.progress.begins_within = 15  # it always begins, once a busy machine lets it
        self._indexed: set[str] = set()
        self._followed: set[str] = set()

    def arguments(self) -> Sequence[str]:
        """An export is only checked, and needs no index."""
        return [*super().arguments(), *(["--background-index=0"] if self.guard.export else [])]

    def initialization_options(self) -> dict[str, Any]:
        """It writes its index beside the database, so it is given a copy."""
        return {"compilationDatabasePath": self.cache} if self._has_copy else {}

    def facts(self) -> dict[str, str]:
        return {"database": self._databases.hidden[0]} if self._databases.hidden else {}

    def is_source(self, path: str) -> bool:
        """Whatever is included is one, such as a `.inc` or a `.def`."""
        return (
            super().is_source(path)
            or self._coverage.is_included(path)
            or (not is_inside(path, str(self.root)) and path.endswith(FRAGMENTS))
        )

    def is_read_by_others(self, path: str) -> bool:
        """Each open file holds all its headers in memory, so no more are open than must be."""
        return path.lower().endswith(HEADERS) or self._coverage.is_included(path)

    def alters_project(self, change: DiskChange) -> bool:
        """A fragment means nothing outside the file that includes it, so only the background index can read it."""
        fragment = not change.folder and self.is_source(change.path) and not change.path.lower().endswith(SOURCES)
        return super().alters_project(change) or (fragment and self._coverage.is_included(change.path))

    def text_for(self, text: str) -> str:
        """Its lexer takes a lone CR for a line break, and its LSP layer does not."""
        return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text

    def is_outdated(self, changes: Sequence[DiskChange]) -> bool:
        return super().is_outdated(changes) or self._databases.changed()

    async def update(self, changes: Sequence[DiskChange]) -> None:
        edits = self.edits(changes)
        await asyncio.to_thread(self._coverage.update, edits)
        if len(edits) <= _FEW:  # a file may use a name through a macro, and never write it
            await self._parse([change.path for change in edits if change.kind is not Kind.DELETED], {})

    async def answer(self, exchange: Exchange) -> Result:
        if len(hidden := self._databases.hidden) > 1:
            exchange.notes.append(
                f"of {len(hidden)} compilation databases, this uses the newest, {exchange.listed(hidden[:1])}; "
                "--compile-commands-dir in args picks another"
            )
        if not exchange.searches and not isinstance(exchange.request, DocumentSymbols):
            await self._check_built(exchange)
        if isinstance(exchange.request, Describe | Diagnostics | DocumentSymbols):  # the index has no part in these
            return await exchange.ask()
        return await self._locate(exchange)

    async def answer_for_workspace(self, exchange: Exchange) -> Result:
        return await self._ask(exchange)

    async def is_guess(self, exchange: Exchange, source: Source, line: str, position: Position) -> bool:
        """In inactive code and in a macro's body it looks the spelling up in its index. There it has no hover."""
        return not await exchange.send(
            "textDocument/hover", position_params(str(source.path), position), cancellable=False
        )

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        if exchange.request.source.language_id != "c":
            exchange.notes.append(
                "clangd skips the bodies of functions in included headers, so it misses an error that shows only "
                "when such a template is instantiated; the compiler has the last word"
            )
        found = await super().diagnostics(exchange)
        if exchange.among_others and not exchange.on_trial:
            await self._note_inactive_lines(exchange)
        return found

    async def _note_inactive_lines(self, exchange: Exchange) -> None:
        """It colours each line that the preprocessor skips as a comment, and no true comment."""
        self.inactive.pop(exchange.path, None)
        kinds = (self.client.capability("semanticTokensProvider") or {}).get("legend", {}).get("tokenTypes", [])
        if "comment" not in kinds or not _CONDITION.search(exchange.request.source.text):
            return
        tokens = await exchange.send("textDocument/semanticTokens/full", {"textDocument": identifier(exchange.path)})
        numbers, comment = (tokens or {}).get("data", []), kinds.index("comment")
        lines = zip(itertools.accumulate(numbers[::5]), numbers[3::5], strict=False)
        written = split_lines(exchange.request.source.text)
        skipped = (line for line, kind in lines if kind == comment and not _CONDITION.match(written[line]))
        self.inactive[exchange.path] = [range(line, line + 1) for line in skipped]

    def with_an_error(self, source: Source) -> str | None:
        """It checks every file unless it is told to keep quiet, and a second parse is dear."""
        user = Path(self.variables.get("XDG_CONFIG_HOME") or Path.home() / ".config", "clangd", "config.yaml")
        settings = (peek(path) or "" for path in (user, *(folder / ".clangd" for folder in source.path.parents)))
        return super().with_an_error(source) if any("Suppress" in text for text in settings) else None

    def means_nothing(self, error: ResponseError) -> bool:
        return bool(re.search("(out of range|is invalid for line|negative)", error.message))

    async def _database(self, path: str) -> Database | None:
        database = await self._databases.of(path if is_inside(path, str(self.root)) else str(self.root / "_"))
        if database and database.path not in self._followed:
            self._followed.add(database.path)
            self.input_folders |= {each for each in database.include_folders if not is_inside(each, str(self.root))}
        return database

    async def check_project(self, round_: Round) -> None:
        """It has no check of a project, so the includes decide. They prove nothing once a flag may have changed."""
        for path in list(round_.waiting):
            if await self._is_outside_build(path):
                round_.leave_out(path)
        if round_.request.changed is not None and (affected := self._affected(round_.request.changed)) is not None:
            round_.pass_over_all_but(affected)

    def forget_problems(self, changes: Sequence[DiskChange]) -> None:
        paths = [change.path for change in changes]
        for path in self._coverage.reached_by(paths) if self._is_led_by_includes(paths) else list(self.checked):
            self.checked.pop(path, None)

    def _affected(self, changed: Collection[str]) -> set[str] | None:
        is_code_alone = all(self.is_source(path) or path.endswith(_PROSE) for path in changed)
        if not (changed and is_code_alone and self._is_led_by_includes(changed)):
            return None
        return self._coverage.reached_by(changed)

    def _is_led_by_includes(self, changed: Collection[str]) -> bool:
        """Whether nothing but an `#include` of the workspace can bring these files into another."""
        forced = self._databases.forced_includes
        reached = {os.path.basename(path) for path in self._coverage.reached_by(changed)}
        return reached.isdisjoint(forced) and not any(map(os.path.islink, changed))

    async def _is_outside_build(self, path: str) -> bool:
        database = await self._database(path)
        is_included = path.lower().endswith(HEADERS) or self._coverage.is_included(path)
        return bool(database and not database.problem and not is_included and path not in database.files)

    async def _check_built(self, exchange: Exchange) -> None:
        database = await self._database(exchange.path)
        if database is None and isinstance(exchange.request, Diagnostics):
            exchange.warnings.append("clangd found no compile_commands.json, so it guesses this file's flags")
        elif database and await self._is_outside_build(exchange.path):
            exchange.warnings.append(
                f"{exchange.listed([exchange.path])} is not in the build ({exchange.listed([database.path])}), so "
                "clangd guesses its flags, and its names may resolve to code for another platform or configuration"
            )

    async def _locate(self, exchange: Exchange) -> Result:
        database = await self._database(exchange.path)
        if database is None:
            exchange.warnings.append(
                "clangd found no compile_commands.json, so references in other files may be missing; generate "
                "one with `cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON` or `bear -- make`"
            )
        elif database.problem:
            exchange.warnings.append(f"{exchange.listed([database.path])} {database.problem}; generate it again")
        elif database.path not in self._indexed:
            await self._index(exchange, database)
        self._coverage.doubtful.discard(exchange.path)
        answer = await self._ask(exchange)
        failed: dict[str, ResponseError] = {}
        while not exchange.late and (suspects := await self._suspects(exchange, files_in(answer), failed)):
            doing = f"parsing files that its index lacks ({exchange.listed(suspects)})"
            await exchange.wait(self._parse(suspects, failed), doing)
            answer = await self._ask(exchange)
        if failed:
            exchange.doubt(f"parsing {exchange.listed(failed)}", next(iter(failed.values())))
        return answer

    async def _ask(self, exchange: Exchange) -> Result:
        """The index never forgets a deleted file."""
        return without_files(await exchange.ask(), lambda path: not os.path.exists(path))

    async def _suspects(self, exchange: Exchange, answered: set[str], failed: Collection[str]) -> list[str]:
        """The files that the index may be wrong about, and that could bear on this answer."""
        doubtful = self._coverage.doubtful.difference(failed)
        if not doubtful:
            return []
        suspects = sorted(doubtful & answered)
        if exchange.searches or all(path.endswith(HEADERS) for path in answered):
            named = await naming(self.feed, exchange.word, doubtful - answered)
            if len(named) > _FEW and all(map(self._coverage.knows, answered)):
                named = sorted(self._coverage.includers(answered).intersection(named))
            suspects += named
        return suspects

    async def _index(self, exchange: Exchange, database: Database) -> None:
        async def index() -> None:
            """Opening a file loads its database; by the time that it is parsed, indexing has been announced."""
            await self._symbols(exchange.path)
            await self.client.until_idle()

        try:
            if await exchange.wait(index(), "indexing"):
                self._coverage.doubtful -= await asyncio.to_thread(self._coverage.trusted(database))
                self._indexed.add(database.path)
        except ResponseError as error:
            exchange.doubt("indexing", error)

    async def _parse(self, paths: Collection[str], failed: dict[str, ResponseError]) -> None:
        """A file that fails stays doubtful."""
        waiting = list(paths)

        async def work() -> None:
            while waiting:
                path = waiting.pop()
                text, language = self.text_for(peek(path) or ""), self.client.language_of(path) or "cpp"
                try:
                    with self.client.published.of(path) as pushes, self.client.documents.opened(path, text, language):
                        await self._symbols(path)
                    # What it made of a header that does not compile alone now hides what the index knew of it.
                    broken = any(item.get("severity") == 1 for push in pushes for item in push.items)
                    self.spoiled |= broken and self._coverage.was_edited(path) and self._coverage.is_included(path)
                    self._coverage.doubtful.discard(path)
                except ResponseError as error:
                    failed[path] = error

        await asyncio.gather(*(work() for _ in range(min(len(waiting), os.cpu_count() or 1))))

    async def _symbols(self, path: str) -> None:
        await self.client.round_trip("textDocument/documentSymbol", {"textDocument": identifier(path)})


_INSTALL = "apt install clangd (or: brew install llvm)"
RECORDS = [
    Record(
        "clangd",
        rank=50,
        language=FileTypes("c", extensions(c=".c .h", cpp=".cc .cpp .cxx .c++ .hh .hpp .hxx .h++")),
        commands=dict.fromkeys(["clangd", *(f"clangd-{version}" for version in range(30, 13, -1))], _INSTALL),
        options={"keepOpen": 8},  # opening a file makes clangd parse all of its headers
        introduction=r"^clangd\b",
        # By default it cuts references at 1,000 in silence, and ignores the patched headers that a proof shows it.
        arguments=("--limit-references=0", "--use-dirty-headers"),
        pushes=True,
        keep_open=1,  # else one call for references would parse them twice
        sources=SOURCES,
        project_files=r"compile_commands\.json|compile_flags\.txt|\.clangd",
        why_unchecked='See "Suppress" in .clangd',
        checks_at_once=min(os.cpu_count() or 1, 8),
        profile=Clangd,
    )
]
