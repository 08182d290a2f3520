"""The files of a workspace, as one call sees them. Each is read once."""

import os
import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from contextlib import closing
from pathlib import Path

from dsh_lsp import ErrorCode, Location, Lsp, LspError, Server, Source
from dsh_lsp.disk import Change, Feed, Kind
from dsh_lsp.internal.texts import Searchable, read_searchable
from dsh_lsp.kit.routing import language_of
from dsh_lsp.kit.threads import Check, in_thread, sized
from dsh_tool_lsp.arguments import invalid
from dsh_tool_lsp.languages.catalogue import language_for
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration
from dsh_tool_lsp.project.memory import Memory
from dsh_tool_lsp.project.progress import Progress
from dsh_tool_lsp.render.places import Namer
from dsh_tool_lsp.source.document import Document, Occurrence

_ESCAPE = re.compile(r"\\(?:[nr]|x[0-9a-f]{2}|u[0-9a-f]{4})")
_FEW_FILES = 20


class Files:
    """`workspace` is the call's own, or the nested worktree that the file asked about lies in."""

    def __init__(self, lsp: Lsp, memory: Memory, root: Path, base: Path, *, follows_dependencies: bool) -> None:
        self.root, self.base, self.workspace = root, base, root
        self.namer = Namer(root, base)
        self.feeds: dict[Path, Feed] = {}
        """Each was taken before a file was read through it."""
        self.unsearched: dict[str, Searchable] = {}
        """The files that may hold a word that was searched for, and could not be read as text."""
        self.documents: dict[str, Document] = {}
        self.asked: set[str] = set()
        self._lsp, self._memory, self._follows_dependencies = lsp, memory, follows_dependencies
        self._listed: Collection[str] | None = None

    def read(self, name: str, *, for_diagnostics: bool = False) -> Source:
        """The file that is asked about, by the name that the caller gave."""
        if _ESCAPE.search(name) and not os.path.lexists(self.base / name):  # as it was printed, passed back
            name = _ESCAPE.sub(lambda match: match[0].encode().decode("unicode_escape"), name)
        path = name if self.base == self.root else os.path.join(os.path.relpath(self.base, self.root), name)
        outside = bool(self._memory.dependencies) and os.path.realpath(self.root / path) in self._memory.dependencies
        try:
            source = self._lsp.read(
                path, workspace=None if self.root == self._lsp.workspace else self.root, outside=outside
            )
        except LspError as error:
            if error.code is ErrorCode.UNAVAILABLE:
                self._refuse_what_is_no_file(name)
            if error.code is not ErrorCode.SOURCE_REJECTED or not self._leads_outside(path):
                raise
            allows = "allows only" if self._follows_dependencies else "in lsp.json allows"
            message = f"{error.message}; tool.followDependencies {allows} the files that an answer has named"
            raise LspError(error.code, message) from None
        if not for_diagnostics and self._lsp.server_for(source.path) is None:
            message = f"{name} has only a server that is set to give only diagnostics"
            raise LspError(ErrorCode.UNAVAILABLE, f"{message}. Use text search, or add a server to lsp.json")
        self.workspace = source.workspace
        self.asked.add(str(source.path))
        return source

    def _refuse_what_is_no_file(self, name: str) -> None:
        """Before the advice to add a server for it."""
        at_line = re.fullmatch(r"(.+?):(\d+)(?::\w*)*", name)
        if at_line and not os.path.lexists(self.base / name) and os.path.isfile(self.base / at_line[1]):
            raise invalid(
                f"{name} is a file with a position; give {at_line[1]} as the file, and {at_line[2]} as the line"
            )
        if self._lsp.server_for(self.base / name) is None and os.path.isdir(self.base / name):
            raise invalid(f"{name} is a folder; give a file, or ask by name and narrow the call with within")

    async def differing(self, paths: Collection[str]) -> list[str]:
        """Those that have changed since a server was last brought up to date."""
        with closing(self._lsp.disk.subscribe(self.workspace)) as feed:
            return await sized(lambda: list(filter(feed.differs, paths)), large=len(paths) > _FEW_FILES)

    def close(self) -> None:
        for feed in self.feeds.values():
            feed.close()

    def is_code(self, path: str) -> bool:
        return bool(self.language(path).name or self._lsp.server_for(path))

    def _leads_outside(self, path: str) -> bool:
        try:
            return not Path(os.path.realpath(self.root / path)).is_relative_to(self.root)
        except ValueError:
            return False

    def server_for(self, path: str) -> Server | None:
        return self._lsp.server_for(path)

    @property
    def all_servers(self) -> Collection[Server]:
        return self._lsp.servers.values()

    def checkers_of(self, path: str) -> list[Server]:
        """The file's server, and then its linters."""
        linters = (each for each in self.all_servers if each.only_diagnostics and language_of(each, path))
        return list(filter(None, [self._lsp.server_for(path), *linters]))

    def language_id(self, path: str) -> str | None:
        server = self._lsp.server_for(path)
        return language_of(server, path) if server else None

    def language(self, path: str) -> Language:
        return language_for(path, self.language_id(path))

    def source(self, document: Document) -> Source | None:
        """The document as its server is given it, unless it has none or must not be shown to it."""
        language_id = self.language_id(document.path)
        if language_id is None or not document.utf8 or document.is_bundle:
            return None
        return Source(self.workspace, Path(document.path), document.text, language_id)

    def of_source(self, source: Source) -> Document:
        path = str(source.path)
        if path not in self.documents or self.documents[path].text != source.text:
            self.documents.pop(path, None)
            self._keep(path, Searchable(source.text), None)
        return self.documents[path]

    def document(self, path: str) -> Document:
        """It blocks. A file that cannot be read is empty."""
        return self.documents.get(path) or self._keep(path, self._read(path), None)

    def as_it_was(self, path: str, text: str) -> Document:
        """A text that the file no longer has."""
        return Document(path, text, language_for(path, self.language_id(path), text), self._memory.store.trees)

    def occurrence_at(self, location: Location, name: str) -> Occurrence | None:
        """None if another name is there, or if the location is in no file. It blocks."""
        path = self.namer.path_of(location.uri)
        return self.document(path).occurrence_in(location.range.start, location.range.end, name) if path else None

    def occurrence_of(self, declaration: Declaration) -> Occurrence:
        document = self.document(declaration.path)
        return Occurrence(document, declaration.offset, declaration.offset + len(declaration.name))

    def name_at(self, location: Location) -> Occurrence | None:
        """Whichever name a location begins with, with its role. It blocks."""
        path = self.namer.path_of(location.uri)
        if path is None:
            return None
        document = self.document(path)
        if found := document.name_at(document.grid.offset(location.range.start)):
            document.learn([found.span])
        return found

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores a file of the workspace. False until the files have been listed."""
        if self._listed is None or path in self._listed:
            return False
        return self.namer.of_path(path).inside and os.path.isfile(path)

    async def feed(self) -> Feed:
        if self.workspace not in self.feeds:
            self.feeds[self.workspace] = self._lsp.disk.subscribe(self.workspace)
            self._memory.follow(self._lsp.disk, self.workspace)
            await self.feeds[self.workspace].take()
        return self.feeds[self.workspace]

    async def resume(self, question: Hashable) -> Progress:
        """What an earlier call found for this question, if no file that matters has changed; else a new start."""
        listed, kept = await self.all(), self._memory.progress
        self._memory.progress = None

        def matters(change: Change) -> bool:
            is_cache = f"{os.sep}.cache{os.sep}" in change.path[len(str(self.workspace)) :]
            return change.package or self.is_code(change.path) or (change.path in listed and not is_cache)

        def is_edit(change: Change) -> bool:
            return change.kind is Kind.CHANGED and change.path in listed and self.is_code(change.path)

        if kept and await kept.holds_for((self.workspace, question), matters, is_edit):
            return kept
        if kept:
            kept.close()
        feed = self._lsp.disk.subscribe(self.workspace)
        return Progress((self.workspace, question), feed)

    def keep(self, progress: Progress) -> None:
        if self._memory.progress:
            self._memory.progress.close()
        self._memory.progress = progress

    async def all(self) -> frozenset[str]:
        """All that git tracks, and the others unless the repository ignores them."""
        self._listed = await (await self.feed()).project_files()
        return self._listed

    async def served(self) -> frozenset[str]:
        return await (await self.feed()).project_files("served", self._lsp.server_for)

    async def of_family(self, language: Language) -> frozenset[str]:
        def wanted(path: str) -> bool:
            return self.language(path).family == language.family

        return await (await self.feed()).project_files(("of family", language.family), wanted)

    async def holding(self, words: Collection[str], among: frozenset[str]) -> list[Document]:
        """The documents that may hold one of the words, by path. Every file may hold the empty word."""
        return await self.load(await self.candidates(words, among), words)

    async def candidates(self, words: Collection[str], among: frozenset[str]) -> dict[str, object]:
        """The same as paths, each with its version, for a caller that narrows them before they are read."""
        return await (await self.feed()).candidates(words, among)

    async def load(self, versions: Mapping[str, object], words: Collection[str] = ()) -> list[Document]:
        def load(paths: Iterable[str], check: Check) -> list[Document]:
            loaded = []
            for path in sorted(paths):
                check()
                if document := self._at_version(path, versions[path], words):
                    loaded.append(document)
            return loaded

        if len(versions) <= _FEW_FILES and all(self._memory.store.at_version(*each) for each in versions.items()):
            return load(versions, lambda: None)
        return await in_thread(lambda check: load(versions, check))

    def _at_version(self, path: str, version: object, words: Collection[str]) -> Document | None:
        if document := self._memory.store.at_version(path, version):
            return self.documents.setdefault(path, document)
        read = read_searchable(path, self._lsp.disk.max_searched_bytes)
        if not read.fault:
            return self._keep(path, read, version)
        if any(map(read.may_hide, words)):
            self.unsearched[path] = read._replace(text="")
        return None

    def _read(self, path: str) -> Searchable:
        read = read_searchable(path, self._lsp.disk.max_searched_bytes)
        return Searchable(utf8=False) if read.fault else read

    def _keep(self, path: str, read: Searchable, version: object) -> Document:
        language = language_for(path, self.language_id(path), read.text)
        return self.documents.setdefault(path, self._memory.store.of_text(path, read, language, version))
