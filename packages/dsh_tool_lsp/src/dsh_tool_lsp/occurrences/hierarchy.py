"""Which classes are kin: one derives from the other, or a third derives from both.

Syntax gives the bases' names. The server says which class each name means, and where it cannot, every class of
that name counts.
"""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import Location, LspError, Position, Source
from dsh_lsp.disk import Feed
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.routing import language_of
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.occurrences.resolve import Resolver
from dsh_tool_lsp.occurrences.scan import Occurrence, served_files
from dsh_tool_lsp.syntax.classes import Class, classes_of
from dsh_tool_lsp.syntax.grammars import grammar_of


class Node(NamedTuple):
    path: str
    declared: Class


class Hierarchy:
    def __init__(self, resolver: Resolver, feed: Feed, language: str) -> None:
        self.complete = True
        """False once the time ran out before every derived class was found."""
        self._resolver, self._feed, self._language = resolver, feed, language
        self._job = resolver.job
        self._files: dict[str, list[Class]] = {}
        self._bases: dict[Node, set[Node]] = {}
        self._unknown: dict[Node, set[str]] = {}

    async def owners(self, members: Collection[Occurrence]) -> dict[Occurrence, set[Node]]:
        await self._load(dict.fromkeys(member.file.path for member in members))
        owners = {member: member.role.owner for member in members if member.role.owner}
        await self._load_holding({owner.name for owner in owners.values() if owner.start is None})
        return {
            member: set(self._named({owner.name}))
            if owner.start is None
            else {Node(member.file.path, each) for each in self._files[member.file.path] if each.start == owner.start}
            for member, owner in owners.items()
        }

    async def declared_at(self, names: Collection[Occurrence]) -> set[Node]:
        await self._load(dict.fromkeys(name.file.path for name in names))
        spots = {(name.file.path, name.position) for name in names}
        return {node for node in self._all() if (node.path, node.declared.position) in spots}

    async def derived(self, tops: Collection[Node]) -> set[Node]:
        """A superset, by names alone."""
        found, names = set[Node](), {top.declared.name for top in tops} - {""}
        newest = set(names)
        while newest and self.complete:
            await self._load_holding(newest)
            below = {node for node in self._all() if any(name in newest for name, _ in node.declared.bases)}
            found |= below
            newest = {node.declared.name for node in below} - names - {""}
            names |= newest
        return found

    async def ancestries(self, starts: Collection[Node]) -> dict[Node, set[Node]]:
        """Each class with all that it derives from, itself included."""
        level = set(starts) - self._bases.keys()
        while level:
            await self._resolve_bases(level)
            level = {base for node in level for base in self._bases[node]} - self._bases.keys()
        by_name: dict[str, list[Node]] = {}
        for node in self._all():
            by_name.setdefault(node.declared.name, []).append(node)

        def ancestry(start: Node) -> set[Node]:
            seen, waiting = {start}, [start]
            while waiting:
                node = waiting.pop()
                unknown = self._unknown.get(node, {name for name, _ in node.declared.bases})
                new = self._bases.get(node, set()).union(*(by_name.get(name, ()) for name in unknown)) - seen
                seen |= new
                waiting += new
            return seen

        return await in_thread(lambda _: {start: ancestry(start) for start in starts})

    async def _resolve_bases(self, nodes: Collection[Node]) -> None:
        asked: dict[str, list[tuple[Node, str, Position]]] = {}
        for node in nodes:
            self._bases[node], self._unknown[node] = set(), set()
            for name, position in node.declared.bases:
                asked.setdefault(node.path, []).append((node, name, position))
        sources = await in_thread(lambda _: {path: source for path in asked if (source := self._source(path))})
        files = [(source, [position for *_, position in asked[path]]) for path, source in sources.items()]
        found = dict(
            zip(
                (base for path in sources for base in asked[path]), await self._resolver.definitions(files), strict=True
            )
        )
        paths = {each.uri: self._job.namer.path_of(each.uri) for some in found.values() for each in some or ()}
        await self._load(dict.fromkeys(filter(None, paths.values())))
        for base in (base for some in asked.values() for base in some):
            node, name, _ = base
            meant = {each for at in found.get(base) or () for each in self._at(paths[at.uri], at)}
            self._bases[node] |= meant
            if all(self._is_own_stub(each.path) for each in meant):
                self._unknown[node].add(name)

    def _is_own_stub(self, path: str) -> bool:
        """The class that such a file describes is elsewhere, and may have more members."""
        return path.endswith((".pyi", ".d.ts", ".d.mts", ".d.cts")) and self._job.namer.of_path(path).inside

    def _source(self, path: str) -> Source | None:
        try:
            inside = is_inside(path, str(self._resolver.workspace))
            return self._job.lsp.read(path, workspace=self._resolver.workspace) if inside else None
        except LspError:
            return None

    def _at(self, path: str | None, location: Location) -> Iterable[Node]:
        line = location.range.start.line
        return [Node(path, each) for each in self._files[path] if each.position.line == line] if path else []

    def _all(self) -> Iterable[Node]:
        return (Node(path, each) for path, classes in self._files.items() for each in classes)

    def _named(self, names: Collection[str]) -> Iterable[Node]:
        return (node for node in self._all() if node.declared.name in names)

    async def _load_holding(self, names: Collection[str]) -> None:
        if names:
            served = await served_files(self._job, self._feed, self._resolver.server)
            await self._load(await self._feed.candidates(names, served), in_time=True)

    async def _load(self, versions: dict[str, object], *, in_time: bool = False) -> None:
        """A file's classes are remembered between calls, where it has a version."""
        remembered = self._job.classes

        def load(check: Check) -> None:
            for path in versions.keys() - self._files.keys():
                check()
                version, classes = remembered.get(path, (None, []))
                if version is None or version != versions[path]:
                    if in_time and self._resolver.seconds_left <= 0:
                        self.complete = False
                        return
                    classes = self._parse(path)
                    if versions[path] is not None:
                        remembered[path] = versions[path], classes
                self._files[path] = classes

        if versions.keys() - self._files.keys():
            await in_thread(load)

    def _parse(self, path: str) -> list[Class]:
        grammar = grammar_of(language_of(self._resolver.server, path) or self._language, path)
        text = peek(Path(path), 4 << 20)
        return classes_of(self._job.trees.of(text, grammar)) if grammar and text else []
