"""Finding and reading compile_commands.json as clangd does."""

import asyncio
import glob
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from dsh_lsp.disk import stamp_of
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside

_MAX_DATABASE_BYTES = 1 << 30


class Database(NamedTuple):
    path: str
    files: frozenset[str]
    shards: str
    problem: str | None = None
    include_folders: frozenset[str] = frozenset()


def _read_database(path: str, project: str) -> Database:
    index = os.path.join(project, ".cache", "clangd", "index")
    try:
        entries = json.loads(peek(path, _MAX_DATABASE_BYTES) or "")
        files = frozenset(os.path.realpath(os.path.join(entry["directory"], entry["file"])) for entry in entries)
        folders = frozenset(folder for entry in entries for folder in _include_folders(entry))
    except (ValueError, AttributeError, LookupError, TypeError, RecursionError):
        return Database(path, frozenset(), index, "cannot be read, so references may be missing")
    if not any(map(os.path.exists, files)):
        return Database(path, files, index, "lists no file that exists, so references may be missing")
    return Database(path, files, index, None, folders | {os.path.dirname(file) for file in files})


def _include_folders(entry: dict[str, Any]) -> Iterator[str]:
    words = "\0".join(entry["arguments"]) if "arguments" in entry else re.sub(r"\s+", "\0", entry.get("command", ""))
    for name in re.findall(r"\0-(?:I|isystem|iquote|idirafter)\0?([^\0]+)", words):
        yield os.path.normpath(os.path.join(entry["directory"], name.strip("\"'")))


class Databases:
    def __init__(self, arguments: Sequence[str], root: str) -> None:
        self._root = root
        self._fixed = _named_folder(arguments, root)
        self.hidden: list[str] = []
        """Databases where clangd does not look, the newest first, if it would find no other."""
        self._seen: set[str] = set()
        self._read: dict[str, Database] = {}
        self._by_folder: dict[str, tuple[str, str] | None] = {}
        self._looked_at: dict[str, int | None] = {}

    def search(self, listed: Iterable[str]) -> None:
        """Take the newest hidden one. `listed` are the databases that the workspace is known to have. It blocks."""
        self._seen = set(self._in_build_folders())
        if self._fixed or self._nearest(self._root):
            return
        found = {*listed, *self._seen}
        if not any(map(_is_found_by_clangd, found)):
            self.hidden = sorted(filter(os.path.isfile, found), key=os.path.getmtime, reverse=True)
            self._looked_at |= {path: stamp_of(path) for path in self.hidden}
            self._fixed = os.path.dirname(self.hidden[0]) if self.hidden else None

    def _in_build_folders(self) -> list[str]:
        """The workspace's record leaves out a folder that is marked as a cache, as some build folders are."""
        patterns = (
            os.path.join(glob.escape(self._root), *parts, "compile_commands.json")
            for parts in (["*"], ["build*", "*"], ["out", "*"], ["out", "*", "*"])
        )
        return [path for pattern in patterns for path in glob.glob(pattern)]

    async def of(self, path: str) -> Database | None:
        found = self._nearest(self._fixed or os.path.dirname(path))
        if found and found[0] not in self._read:
            self._read[found[0]] = await asyncio.to_thread(_read_database, *found)
        return self._read[found[0]] if found else None

    def changed(self) -> bool:
        """One may come or change outside the workspace, or in a folder that is marked as a cache."""
        if not self._read and not self._fixed and self._by_folder and set(self._in_build_folders()) - self._seen:
            return True
        return any(stamp_of(path) != stamp for path, stamp in self._looked_at.items())

    def _nearest(self, folder: str) -> tuple[str, str] | None:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder)
        return self._by_folder[folder]

    def _find(self, folder: str) -> tuple[str, str] | None:
        """The database and its project's folder: where clangd is told to look, else upward, and in each build/."""
        settings = peek(os.path.join(folder, ".clangd")) or ""
        named = re.search(r"^\s*CompilationDatabase:\s*[\"']?([^\"'#\n]+)", settings, re.MULTILINE)
        places = [(os.path.join(folder, named[1].strip()),) * 2] if named else []
        for place, project in (*places, (folder, folder), (os.path.join(folder, "build"), folder)):
            path = os.path.normpath(os.path.join(place, "compile_commands.json"))
            self._looked_at.setdefault(path, stamp_of(path))
            if os.path.isfile(path):
                return path, project
        parent = os.path.dirname(folder)
        return None if self._fixed or parent == folder else self._nearest(parent)


def _is_found_by_clangd(path: str) -> bool:
    """Whether it lies above the files that it lists, or in a `build` folder that does."""
    folder = os.path.dirname(path)
    project = os.path.dirname(folder) if os.path.basename(folder) == "build" else folder
    files = _read_database(path, project).files
    return 2 * sum(is_inside(file, project) for file in files) > len(files)


def _named_folder(arguments: Sequence[str], root: str) -> str | None:
    named = re.search("(?:^|\0)--?compile-commands-dir[=\0]([^\0]+)", "\0".join(arguments))
    return os.path.join(root, named[1]) if named else None
