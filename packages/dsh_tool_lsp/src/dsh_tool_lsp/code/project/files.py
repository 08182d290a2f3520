"""The files of a workspace, as one call sees them. Each is read once."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from pathlib import Path

from dsh_lsp import ErrorCode, Location, Lsp, LspError, Server, Source
from dsh_lsp.disk import PACKAGE_FOLDERS, Feed, ProjectFiles
from dsh_lsp.internal.paths import real_path
from dsh_lsp.internal.texts import Searchable, read_searchable
from dsh_lsp.kit.routing import language_of
from dsh_lsp.kit.threads import are_many, sized
from dsh_lsp.kit.workspace import is_inside, owner
from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.code.languages.catalogue import language_for
from dsh_tool_lsp.code.languages.customs import Sight
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.memory import Memory
from dsh_tool_lsp.code.source.document import Document, FileLine, Occurrence
from dsh_tool_lsp.render.places import File, Namer, Place

_ESCAPE = re.compile(r"\\(?:[nr]|x[0-9a-f]{2}|u[0-9a-f]{4})")
_FEW_FILES = 20


class Files:
    """`workspace` is the call's own, or the nested worktree that the file asked about lies in."""

    def __init__(self, lsp: Lsp, memory: Memory, root: Path, base: Path, *, follows_dependencies: bool) -> None:
        self.root, self.base, self.workspace = root, base, root
        self.namer = Namer(root, base)
        self.feeds: dict[Path, Feed] = {}
        """Each was taken before a file was read through it."""
        self.documents: dict[str, Document] = {}
        self.asked: set[str] = set()
        self._premises: Premises | None = None
        self._lsp, self._memory, self._follows_dependencies = lsp, memory, follows_dependencies

    def read(self, name: str, *, for_diagnostics: bool = False) -> Source:
        """The file that is asked about, by the name that the caller gave."""
        if _ESCAPE.search(name) and not os.path.lexists(self.base / name):  # as it was printed, passed back
            name = _ESCAPE.sub(lambda match: match[0].encode().decode("unicode_escape"), name)
        path = name if self.base == self.root else os.path.join(os.path.relpath(self.base, self.root), name)
        outside = bool(self._memory.dependencies) and real_path(self.root / path) in self._memory.dependencies
        try:
            workspace = None if self.root == self._lsp.workspace else self.root
            source = self._lsp.read(path, workspace=workspace, outside=outside)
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
        self._memory.store.settle(list(self.documents.values()))

    def path_of(self, location: Location) -> str | None:
        return self.namer.path_of(location.uri)

    def line_of(self, location: Location) -> FileLine:
        return self.path_of(location), location.range.start.line

    def name_of(self, path: str) -> str:
        """As an answer shows it."""
        return self.namer.of_path(path).name

    def place(self, at: Occurrence | Declaration | Location) -> Place:
        if isinstance(at, Location):
            file, position = self.namer.of_uri(at.uri), at.range.start
        else:
            file, position = self.namer.of_path(at.path), at.position
        return Place(file, position.line + 1, position.character + 1)

    def some_lines(self, places: Iterable[Occurrence]) -> str:
        """For a remark: the first few, each as FILE:LINE."""
        return some_of(list(dict.fromkeys(f"{each.file.name}:{each.line}" for each in sorted(map(self.place, places)))))

    def some_of(self, paths: Iterable[str]) -> str:
        """For a remark: the names of the first few."""
        return some_of(list(map(self.name_of, sorted(paths))))

    def is_inside(self, path: str) -> bool:
        return self.namer.of_path(path).inside

    def shows_source(self, file: File) -> bool:
        return bool(file.path) and (file.inside or self._follows_dependencies)

    def are_foreign(self, locations: Sequence[Location]) -> bool:
        """Whether there are some, and none is the project's."""
        return bool(locations) and not any(map(self.is_own, filter(None, map(self.path_of, locations))))

    def is_own(self, path: str) -> bool:
        """Whether it is the project's, and no library's, though that be installed in the workspace."""
        below = path[len(str(self.root)) :].split(os.sep)
        return self.is_inside(path) and set(PACKAGE_FOLDERS).isdisjoint(below)

    def is_code(self, path: str) -> bool:
        return bool(self.language(path).name or self._lsp.server_for(path))

    def _leads_outside(self, path: str) -> bool:
        try:
            return not Path(real_path(self.root / path)).is_relative_to(self.root)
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

    @property
    def premises(self) -> Premises:
        if self._premises is None or self._premises.top != str(self.workspace):
            self._premises = Premises(self.workspace)
        return self._premises

    def module_word(self, path: str) -> str:
        """By which another file would name one."""
        return self.language(path).modules.word_of(path, self.premises)

    def sight_of(self, declaration: Declaration) -> Sight:
        """It blocks."""
        home = self.document(declaration.path)
        return Sight(declaration, home.head_of(declaration), home.text, home.facts.package, self.workspace)

    def language_id(self, path: str) -> str | None:
        server = self._lsp.server_for(path)
        return language_of(server, path) if server else None

    def language(self, path: str) -> Language:
        return language_for(path, self.language_id(path))

    def language_of(self, declaration: Declaration) -> Language:
        return self.document(declaration.path).language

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

    def have_read(self, locations: Collection[Location]) -> bool:
        """Whether they are few, and their documents at hand."""
        return not are_many(locations) and all(self.path_of(each) in self.documents for each in locations)

    def with_text(self, path: str, text: str) -> Document:
        """A text that the file has in another state."""
        return Document(path, text, language_for(path, self.language_id(path), text), self._memory.store.trees)

    def occurrence_at(self, location: Location, name: str) -> Occurrence | None:
        """None if another name is there, or if the location is in no file. It blocks."""
        path = self.path_of(location)
        return self.document(path).occurrence_in(location.range.start, location.range.end, name) if path else None

    def occurrence_of(self, declaration: Declaration) -> Occurrence:
        return self.document(declaration.path).written(declaration.name, declaration.offset)

    def text_of(self, declaration: Declaration) -> str:
        return self.document(declaration.path).text[slice(*declaration.extent)]

    def bases_of(self, declaration: Declaration) -> list[Occurrence]:
        return [self.document(declaration.path).written(each.name, each.offset) for each in declaration.bases]

    def name_at(self, location: Location) -> Occurrence | None:
        """Whichever name a location begins with. It blocks."""
        path = self.path_of(location)
        if path is None:
            return None
        document = self.document(path)
        return document.name_at(document.grid.offset(location.range.start))

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores a file of the workspace. False until the files have been listed."""
        if self._listing is None or path in self._listing.files:
            return False
        return self.is_inside(path) and os.path.isfile(path)

    async def ignored_among(self, paths: Iterable[str]) -> set[str]:
        """Those of the user's own files that git ignores. An installed package has none."""
        own = set(filter(self.is_own, paths))
        return own - await self.all() if own else own

    async def feed(self) -> Feed:
        if self.workspace not in self.feeds:
            self.feeds[self.workspace] = self._lsp.disk.subscribe(self.workspace)
            self._memory.follow(self._lsp.disk, self.workspace)
            await self.feeds[self.workspace].take()
        return self.feeds[self.workspace]

    def enter(self, names: Sequence[str]) -> None:
        """If some folders or files all lie in one nested worktree, that becomes the call's workspace."""
        paths = [real_path(self.base / name) for name in names if "\0" not in name]
        owners = {owner(self.root, os.path.join(path, "_")) for path in paths if is_inside(path, str(self.root))}
        if len(owners) == 1:
            self.workspace = owners.pop()

    def subscribe(self) -> Feed:
        """A feed of the caller's own, to close."""
        return self._lsp.disk.subscribe(self.workspace)

    async def all(self) -> frozenset[str]:
        """All that git tracks, and the others unless the repository ignores them."""
        return await (await self.feed()).project_files()

    @property
    def _listing(self) -> ProjectFiles | None:
        return self.feeds[self.workspace].listing if self.workspace in self.feeds else None

    def is_kept(self, path: str, version: object) -> bool:
        return self._memory.store.at_version(path, version) is not None

    def at_version(self, path: str, version: object) -> Document | Searchable:
        """For a file that a search has named: its document, or what is wrong with it. It blocks."""
        if document := self._memory.store.at_version(path, version):
            return self.documents.setdefault(path, document)
        read = read_searchable(path, self._lsp.disk.max_searched_bytes)
        return read if read.fault else self._keep(path, read, version)

    def _read(self, path: str) -> Searchable:
        read = read_searchable(path, self._lsp.disk.max_searched_bytes)
        return Searchable(utf8=False) if read.fault else read

    def _keep(self, path: str, read: Searchable, version: object) -> Document:
        language = language_for(path, self.language_id(path), read.text)
        return self.documents.setdefault(path, self._memory.store.of_text(path, read, language, version))
