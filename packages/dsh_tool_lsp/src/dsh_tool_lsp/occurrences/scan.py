"""Where one name is written, file by file, and which of those places a server's location means."""

import os
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import Location, Position, Server, Source
from dsh_lsp.disk import Feed, Found, Hit, Miss
from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.grid import positions_of
from dsh_lsp.kit.routing import language_of
from dsh_lsp.kit.text import find_word
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.render.places import Place
from dsh_tool_lsp.syntax.grammars import grammar_of
from dsh_tool_lsp.syntax.roles import Role, role_at
from dsh_tool_lsp.syntax.tree import Trees, kinds

_MAX_PARSED_CHARACTERS = 2 << 20
_MAX_NAMED, _FEW = 3, 20


class File:
    """The occurrences of one word in one file."""

    def __init__(self, hit: Hit, word: str, language: str, trees: Trees) -> None:
        self.path, self.text, self.offsets, self.utf8 = hit
        self.word, self.language = word, language
        self.positions = positions_of(self.text, self.offsets)
        self.grammar = grammar_of(language, self.path) if len(self.text) <= _MAX_PARSED_CHARACTERS else None
        self.roles: dict[int, Role] = {}
        self._trees = trees
        self._keys = [(at.line, at.character) for at in self.positions]

    def __iter__(self) -> Iterator["Occurrence"]:
        return (Occurrence(self, number) for number in range(len(self.offsets)))

    @property
    def is_parsed(self) -> bool:
        return self.grammar is None or self._trees.has(self.text, self.grammar)

    def source(self, workspace: Path) -> Source:
        return Source(workspace, Path(self.path), self.text, self.language)

    def under(self, at: Position) -> "Occurrence | None":
        """The occurrence that a position is on, just after, or on the sigil of."""
        number = bisect_left(self._keys, (at.line, at.character + 2)) - 1
        return Occurrence(self, number) if number >= 0 and self._keys[number][0] == at.line else None

    def within(self, start: Position, end: Position) -> "Occurrence | None":
        """The occurrence that a range means. It may begin at a sigil, a qualifier or the whole declaration."""
        number = bisect_left(self._keys, (start.line, start.character))
        last = max((end.line, end.character), (start.line, start.character + 2))
        return Occurrence(self, number) if number < len(self._keys) and self._keys[number] < last else None

    def import_around(self, occurrence: "Occurrence") -> str:
        """The text of the statement that imports it."""
        assert self.grammar
        tree = self._trees.of(self.text, self.grammar)
        path = tree.path_to(occurrence.offset, occurrence.offset + 1)
        return tree.of(next((node for node in path if node.type in kinds(self.grammar.imports)), None))

    def parse(self, numbers: Iterable[int]) -> None:
        """Learn the roles of some occurrences. It blocks."""
        if self.grammar and (unknown := [number for number in numbers if number not in self.roles]):
            tree = self._trees.of(self.text, self.grammar)
            for number in unknown:
                self.roles[number] = role_at(tree, self.offsets[number], self.offsets[number] + len(self.word))


class Occurrence(NamedTuple):
    file: File
    number: int

    @property
    def offset(self) -> int:
        return self.file.offsets[self.number]

    @property
    def position(self) -> Position:
        return self.file.positions[self.number]

    @property
    def role(self) -> Role:
        """Nothing is known until its file has parsed it."""
        return self.file.roles.get(self.number) or _UNKNOWN

    def place(self, job: Job) -> Place:
        return Place(job.namer.of_path(self.file.path), self.position.line + 1, self.position.character + 1)


_UNKNOWN = Role()


def parse(occurrences: Iterable[Occurrence]) -> Iterator[File]:
    """Learn their roles, and yield each file when it is done. It blocks."""
    numbers: dict[File, list[int]] = {}
    for occurrence in occurrences:
        numbers.setdefault(occurrence.file, []).append(occurrence.number)
    for file, some in numbers.items():
        file.parse(some)
        yield file


def is_quick(occurrences: Collection[Occurrence]) -> bool:
    """Whether their roles are learnt in less time than the trip to a thread takes."""
    return len(occurrences) <= _FEW and all(each.file.is_parsed for each in occurrences)


async def learn_roles(occurrences: Collection[Occurrence]) -> None:
    def work(check: Check) -> None:
        for _ in parse(occurrences):
            check()

    await in_thread(work)


class Scan:
    """One word in one server's files. `files` are those that the search found; others are read when they are named."""

    def __init__(self, job: Job, server: Server, word: str) -> None:
        self.job, self.server, self.word = job, server, word
        self.files: list[File] = []
        self.misses: list[Miss] = []
        self._by_path: dict[str, File] = {}

    async def search(self, feed: Feed) -> "Scan":
        def take(found: Found) -> None:
            self.files = [self.add(hit) for hit in found.hits]
            self.misses = found.misses

        await feed.search(self.word, await served_files(self.job, feed, self.server), take)
        return self

    def add(self, hit: Hit) -> File:
        if hit.path not in self._by_path:
            language = language_of(self.server, hit.path) or next(iter(self.server.extension_to_language.values()), "")
            self._by_path.setdefault(hit.path, File(hit, self.word, language, self.job.trees))
        return self._by_path[hit.path]

    def file(self, path: str, text: str | None = None) -> File:
        """It may block."""
        if path not in self._by_path:
            text = (peek(path) or "") if text is None else text
            self.add(Hit(path, text, list(find_word(text, self.word)), True))
        return self._by_path[path]

    def at(self, location: Location) -> Occurrence | None:
        """The occurrence at a location, unless another name is there. It may block."""
        path = self.job.namer.path_of(location.uri)
        return self.file(path).within(location.range.start, location.range.end) if path else None


async def served_files(job: Job, feed: Feed, server: Server) -> frozenset[str]:
    lsp = job.lsp
    return await feed.project_files(("served by", server.name), lambda path: lsp.server_for(path) is server)


def warn_of_misses(job: Job, misses: Iterable[Miss]) -> None:
    named = [f"{job.namer.of_path(miss.path).name} ({miss.cause})" for miss in misses if job.wants(miss.path)]
    if named:
        more = f" and {len(named) - _MAX_NAMED} more" * (len(named) > _MAX_NAMED)
        cure = "; maxDocumentBytes in lsp.json sets the limit" * any("too large" in each for each in named)
        job.warnings.append(f"not searched, so uses there may be missing: {', '.join(named[:_MAX_NAMED])}{more}{cure}")


def nearest_first(files: Iterable[File], path: str) -> list[File]:
    folder = os.path.dirname(path)
    return sorted(files, key=lambda file: (file.path != path, relative(file.path, folder).count("../"), file.path))
