"""For which files clangd's index can be trusted: those that a database reaches, and whose shard is current."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial

from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.internal.paths import changed_at, real_path
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.servers.c.database import Database

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")
FRAGMENTS = (".inl", ".inc", ".def", ".ipp", ".tpp", ".tcc")
SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", *HEADERS)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include(?:_next)?|import)[ \t]*["<]([^">\n]*/)?([^">/\n]+)', re.MULTILINE)
_COMPUTED = re.compile(r"^[ \t]*#[ \t]*include[ \t]+\w", re.MULTILINE)


def _changed_at(path: str) -> int:
    try:
        return changed_at(os.stat(path))
    except OSError:
        return 0


class Coverage:
    """Includes are followed by file name alone, which errs toward doubt. Making and updating one block."""

    def __init__(self, files: Iterable[str], is_source: Callable[[str], bool]) -> None:
        self._includes: dict[str, frozenset[str]] = {}
        self._includers: defaultdict[str, set[str]] = defaultdict(set)
        self._links: dict[str, str] = {}
        self._edited: set[str] = set()
        self._own_edits: set[str] = set()
        self._upward: set[str] = set()
        self._computing: set[str] = set()
        """The files with an include whose name a macro gives."""
        others = set(files)
        sources = set(filter(is_source, others))
        self.doubtful = set(sources)
        while sources:
            for path in sources:
                self._read(path)
            others -= sources
            sources = set(filter(self.is_included, others))

    def is_included(self, path: str) -> bool:
        """A name with no extension, such as `vector`, is a library's."""
        name = os.path.basename(path)
        return "." in name and bool(self._includers.get(name))

    def was_edited(self, path: str) -> bool:
        return path in self._own_edits

    def beyond(self, root: str) -> set[str]:
        """The files outside the workspace that are included by a relative path."""
        return {path for path in self._upward if not is_inside(path, root)}

    def knows(self, path: str) -> bool:
        return path in self._includes

    def includers(self, paths: Iterable[str]) -> set[str]:
        """The files that include one of these, however indirectly."""
        found: set[str] = set()
        queue = list(paths)
        while queue:
            new = self._includers.get(os.path.basename(queue.pop()), set()) - found
            found |= new
            queue += new
        return found

    def reached_by(self, paths: Collection[str]) -> set[str]:
        """These files, and all that may include one. A symlink is a second name, and a computed include may be any."""
        real = set(paths)
        starts = {*real, *self._computing, *(link for link, target in self._links.items() if target in real)}
        return starts | self.includers(starts)

    def update(self, edits: Sequence[DiskChange]) -> None:
        for change in edits:
            for name in self._includes.pop(change.path, ()):
                self._includers[name].discard(change.path)
            self.doubtful.discard(change.path)
            if change.kind is not Kind.DELETED:
                self._read(change.path)
        paths = {change.path for change in edits}
        affected = (paths & self._includes.keys()) | self.includers(paths)
        self._own_edits |= paths
        # A header whose own text is the same is left to the index: it may not compile alone.
        affected = {path for path in affected if path in paths or not self.is_included(path)}
        self.doubtful |= affected
        self._edited |= affected

    def trusted(self, database: Database) -> Callable[[], set[str]]:
        """Once the database is indexed: work, on a copy, that finds the files to doubt no longer."""
        return partial(_trusted, database, dict(self._includes), frozenset(self._edited))

    def _read(self, path: str) -> None:
        text = peek(path) or ""
        written = _INCLUDE.findall(text)
        if _COMPUTED.search(text):
            self._computing.add(path)
        if os.path.islink(path):
            self._links[path] = real_path(path)
        self._includes[path] = frozenset(name for _, name in written)
        relative = (folder + name for folder, name in written if folder.startswith("../"))
        self._upward.update(os.path.normpath(os.path.join(path, "..", name)) for name in relative)
        for name in self._includes[path]:
            self._includers[name].add(path)


def _shard_times(index: str) -> dict[str, int]:
    """When the files of each name were first stored. A shard is named FILE.HASH.idx."""
    times: dict[str, int] = {}
    with suppress(OSError), os.scandir(index) as entries:
        for entry in entries:
            name, time = entry.name.rsplit(".", 2)[0], entry.stat().st_mtime_ns
            times[name] = min(time, times.get(name, time))
    return times


def _trusted(database: Database, includes: dict[str, frozenset[str]], edited: frozenset[str]) -> set[str]:
    """clangd reuses a file's stored shard while the file itself is the same, whatever became of its headers."""
    by_name, includers = defaultdict(list), defaultdict(set)
    for path in includes:
        by_name[os.path.basename(path)].append(path)
    reached = set(database.files & includes.keys())
    queue = list(reached)
    while queue:
        includer = queue.pop()
        for name in includes[includer]:
            includers[name].add(includer)
            queue += set(by_name[name]) - reached
            reached.update(by_name[name])
    shards = _shard_times(database.shards)
    newest_input = dict.fromkeys(reached, _changed_at(database.path))
    done: set[str] = set()
    for time, header in sorted(((_changed_at(path), path) for path in reached), reverse=True):
        queue = [header]
        while queue:  # the newest header first, so that each file is visited once
            for path in includers[os.path.basename(queue.pop())] - done:
                done.add(path)
                newest_input[path] = max(newest_input[path], time)
                queue.append(path)
    names = {path: os.path.basename(path) for path in reached - edited}
    return {
        path
        for path, name in names.items()
        if not shards or shards.get(name, 0) >= (1 if includers[name] else newest_input[path])
    }
