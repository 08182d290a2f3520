"""For which files clangd's index can be trusted: those that a database reaches, and whose shard is current."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from dsh_lsp.disk.tree import Change, Kind, stamp_of
from dsh_lsp.kit.files import peek

HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh")
SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu", *HEADERS)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*(?:include|import)[ \t]*["<](?:[^">\n]*/)?([^">/\n]+)', re.MULTILINE)
_MAX_DATABASE_BYTES = 1 << 30


class Database(NamedTuple):
    path: str
    files: frozenset[str]
    shards: str
    problem: str | None = None


def _read_database(path: str, project: str) -> Database:
    index = os.path.join(project, ".cache", "clangd", "index")
    try:
        entries = json.loads(peek(path, _MAX_DATABASE_BYTES) or "")
        files = frozenset(os.path.realpath(os.path.join(entry["directory"], entry["file"])) for entry in entries)
    except (ValueError, LookupError, TypeError, RecursionError):
        return Database(path, frozenset(), index, "cannot be read, so references may be missing")
    if not any(map(os.path.exists, files)):
        return Database(path, files, index, "lists no file that exists, so references may be missing")
    return Database(path, files, index)


def _changed_at(path: str) -> int:
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return 0


class Coverage:
    """Includes are followed by file name alone, which errs toward doubt. All methods may block."""

    def __init__(self, files: Iterable[str], arguments: Sequence[str], root: str) -> None:
        self._includes: dict[str, frozenset[str]] = {}
        self._includers: defaultdict[str, set[str]] = defaultdict(set)
        self._databases: dict[str, Database] = {}
        self._by_folder: dict[str, Database | None] = {}
        self._looked_at: dict[str, int | None] = {}
        self._edited: set[str] = set()
        self._fixed = _named_folder(arguments, root)
        for path in files:
            self._read(path)
        self.doubtful = set(self._includes)

    def knows(self, path: str) -> bool:
        return path in self._includes

    def database_of(self, path: str) -> Database | None:
        """As clangd looks: where it is told to, else in each folder upward and in that folder's build/."""
        folder = self._fixed or os.path.dirname(path)
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder)
        return self._by_folder[folder]

    def database_changed(self) -> bool:
        """One may come or change outside the workspace, or in a folder that is marked as a cache."""
        return any(stamp_of(path) != stamp for path, stamp in self._looked_at.items())

    def includers(self, paths: Iterable[str]) -> set[str]:
        """The files that include one of these, however indirectly."""
        found: set[str] = set()
        queue = list(paths)
        while queue:
            new = self._includers.get(os.path.basename(queue.pop()), set()) - found
            found |= new
            queue += new
        return found

    def update(self, edits: Sequence[Change]) -> None:
        for change in edits:
            for name in self._includes.pop(change.path, ()):
                self._includers[name].discard(change.path)
            self.doubtful.discard(change.path)
            if change.kind is not Kind.DELETED:
                self._read(change.path)
        paths = {change.path for change in edits}
        affected = (paths & self._includes.keys()) | self.includers(paths)
        self.doubtful |= affected
        self._edited |= affected

    def trust(self, database: Database) -> None:
        """Call once the database is indexed. clangd reuses a file's stored shard while the file itself is the same."""
        by_name = defaultdict(list)
        for path in self._includes:
            by_name[os.path.basename(path)].append(path)
        reached = set(database.files & self._includes.keys())
        queue = list(reached)
        while queue:
            new = {path for name in self._includes[queue.pop()] for path in by_name[name]} - reached
            reached |= new
            queue += new
        shards = _shard_times(database.shards)
        newest_input = dict.fromkeys(reached, _changed_at(database.path))
        done: set[str] = set()
        for time, header in sorted(((_changed_at(path), path) for path in reached), reverse=True):
            queue = [header]
            while queue:  # the newest header first, so that each file is visited once
                for path in (self._includers.get(os.path.basename(queue.pop()), set()) & reached) - done:
                    done.add(path)
                    newest_input[path] = max(newest_input[path], time)
                    queue.append(path)
        self.doubtful -= {
            path
            for path in reached - self._edited
            if shards.get(os.path.basename(path), 0) >= newest_input[path] or not shards
        }

    def _read(self, path: str) -> None:
        self._includes[path] = frozenset(_INCLUDE.findall(peek(path) or ""))
        for name in self._includes[path]:
            self._includers[name].add(path)

    def _find(self, folder: str) -> Database | None:
        named = re.search(
            r"^\s*CompilationDatabase:\s*[\"']?([^\"'#\n]+)",
            peek(os.path.join(folder, ".clangd")) or "",
            re.MULTILINE,
        )
        places = [(os.path.join(folder, named[1].strip()),) * 2] if named else []
        for place, project in (*places, (folder, folder), (os.path.join(folder, "build"), folder)):
            path = os.path.normpath(os.path.join(place, "compile_commands.json"))
            self._looked_at.setdefault(path, stamp_of(path))
            if os.path.isfile(path):
                if path not in self._databases:
                    self._databases[path] = _read_database(path, project)
                return self._databases[path]
        parent = os.path.dirname(folder)
        return None if self._fixed or parent == folder else self.database_of(folder)


def _named_folder(arguments: Sequence[str], root: str) -> str | None:
    named = re.search("(?:^|\0)--?compile-commands-dir[=\0]([^\0]+)", "\0".join(arguments))
    return os.path.join(root, named[1]) if named else None


def _shard_times(index: str) -> dict[str, int]:
    """When the files of each name were first stored. A shard is named FILE.HASH.idx."""
    times: dict[str, int] = {}
    with suppress(OSError), os.scandir(index) as entries:
        for entry in entries:
            name, time = entry.name.rsplit(".", 2)[0], entry.stat().st_mtime_ns
            times[name] = min(time, times.get(name, time))
    return times
