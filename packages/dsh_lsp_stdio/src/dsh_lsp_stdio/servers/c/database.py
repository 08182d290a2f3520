"""Finding and reading compile_commands.json as clangd does."""

import asyncio
import glob
import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.disk import stamp_of
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.files import peek, replace_text
from dsh_lsp.kit.workspace import is_inside

_MAX_DATABASE_BYTES = 1 << 30
_INCLUDE_FLAGS = ("-I", "-isystem", "-iquote", "-idirafter")
_FORCED = re.compile(r"""(?:-include(?:-pch)?|-imacros|/FI)(?:[\s"',=]|-Xclang)*(?:[^\s"',]*[/\\])?([^\s"',/\\\]]+)""")


class Database(NamedTuple):
    path: str
    files: frozenset[str]
    shards: str
    problem: str | None = None
    include_folders: frozenset[str] = frozenset()


def _read_database(path: str, index: str = "") -> Database:
    try:
        entries = json.loads(peek(path, _MAX_DATABASE_BYTES) or "")
        files = frozenset(_real_paths(os.path.join(entry["directory"], entry["file"]) for entry in entries))
        folders = frozenset(folder for entry in entries for folder in _include_folders(entry))
    except (ValueError, AttributeError, LookupError, TypeError, RecursionError):
        return Database(path, frozenset(), index, "cannot be read, so references may be missing")
    if not any(map(os.path.exists, files)):
        return Database(path, files, index, "lists no file that exists, so references may be missing")
    return Database(path, files, index, None, folders | {os.path.dirname(file) for file in files})


def _real_paths(paths: Iterable[str]) -> Iterator[str]:
    """The spelling of each folder is looked up once."""
    real_folder = lru_cache(None)(real_path)
    return (real_path(path, known=real_folder(os.path.dirname(path))) for path in paths)


def _entries(path: str) -> list[dict[str, Any]]:
    """No entry of one that cannot be read, which is reported when it is asked for."""
    try:
        entries = json.loads(peek(path, _MAX_DATABASE_BYTES) or "")
        return [each | {"directory": os.path.join(os.path.dirname(path), each["directory"])} for each in entries]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []


def _from_flags(source: str, database: str | None) -> dict[str, Any] | None:
    """The entry for a source whose `compile_flags.txt` is nearer than any database."""
    for folder in Path(source).parents:
        if database and is_inside(database, str(folder)):
            break
        if (flags := peek(folder / "compile_flags.txt")) is not None:
            words = filter(None, map(str.strip, flags.splitlines()))
            return {"directory": str(folder), "file": source, "arguments": ["clang", *words, source]}
    return None


def _turned(entry: dict[str, Any], export: Export) -> dict[str, Any]:
    """A path stays if the export lacks it, as it does what a build has made."""
    entry = _following_moves(entry, export) if export.moved else entry
    directory = export.in_copy(os.path.normpath(entry["directory"]))
    if is_inside(os.path.realpath(directory), export.copy):
        with suppress(OSError):
            os.makedirs(directory, exist_ok=True)
    origin = r"[/\\]".join(map(re.escape, re.split(r"[/\\]", export.origin)))

    def turn(match: re.Match[str]) -> str:
        copy = export.destination(os.path.normpath(match[0]))
        return Path(copy).as_posix() if os.path.exists(copy) else match[0]

    def turned(value: Any, tail: str) -> Any:
        if isinstance(value, list):
            return [turned(each, ".*") for each in value]
        return re.sub(origin + tail, turn, value) if isinstance(value, str) else value

    words = {key: turned(value, r"[^\s\"']*" if key == "command" else ".*") for key, value in entry.items()}
    return words | {"directory": directory}


def _following_moves(entry: dict[str, Any], export: Export) -> dict[str, Any]:
    """A relative path to what has moved is made absolute, so that it is turned as the others are."""
    try:
        words = entry["arguments"] if "arguments" in entry else shlex.split(entry["command"], posix=os.name != "nt")
        file = entry["file"]
    except (KeyError, ValueError):
        return entry

    def followed(word: str) -> str:
        flag = next((each for each in _INCLUDE_FLAGS if word.startswith(each)), "")
        path = os.path.normpath(os.path.join(entry["directory"], word.removeprefix(flag)))
        return flag + path if export.destination(path) != export.in_copy(path) else word

    return {"directory": entry["directory"], "file": followed(file), "arguments": list(map(followed, words))}


def _include_folders(entry: dict[str, Any]) -> Iterator[str]:
    words = "\0".join(entry["arguments"]) if "arguments" in entry else re.sub(r"\s+", "\0", entry.get("command", ""))
    for name in re.findall(r"\0-(?:I|isystem|iquote|idirafter)\0?([^\0]+)", words):
        yield os.path.normpath(os.path.join(entry["directory"], name.strip("\"'")))


class Databases:
    def __init__(self, arguments: Sequence[str], root: str, cache: str, export: Export | None = None) -> None:
        """An export has the working tree's databases, with their paths turned to it."""
        self._cache, self._export = cache, export
        self._root = self._in_origin(root)
        self._fixed = _named_folder(arguments, self._root)
        self.forced_includes: set[str] = set()
        """The names of the files that a flag includes."""
        self.hidden: list[str] = []
        """Databases where clangd does not look, the newest first, if it would find no other."""
        self._seen: set[str] = set()
        self._read: dict[str, Database] = {}
        self._by_folder: dict[str, str | None] = {}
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
        found = self._nearest(self._fixed or os.path.dirname(self._in_origin(path)))
        if found and found not in self._read:
            index = os.path.join(self._cache, ".cache", "clangd", "index")
            read = os.path.join(self._cache, "compile_commands.json") if self._export else found
            self._read[found] = await asyncio.to_thread(_read_database, read, index)
        return self._read[found] if found else None

    def copy(self, sources: Iterable[str]) -> bool:
        """Join the databases of some sources into one in the cache, and return whether there is any. It blocks."""
        nearest = {path: self._nearest(self._fixed or os.path.dirname(self._in_origin(path))) for path in sources}
        databases = set(filter(None, [*nearest.values(), self._nearest(self._fixed or self._root)]))
        entries = [entry for path in sorted(databases, key=lambda path: (-len(path), path)) for entry in _entries(path)]
        if self._export:
            entries = [_turned(entry, self._export) for entry in entries]
        has_database = bool(entries)
        in_copy = self._export.in_copy if self._export else str
        entries += filter(
            None, (_from_flags(path, database and in_copy(database)) for path, database in nearest.items())
        )
        settings = [json.dumps(entries), peek(os.path.join(self._root, ".clangd")) or ""]
        self.forced_includes = {name for text in settings for name in _FORCED.findall(text)}
        if not has_database:
            return False
        copy, text = Path(self._cache, "compile_commands.json"), json.dumps(entries)
        if peek(copy, _MAX_DATABASE_BYTES) != text:
            replace_text(copy, text)
        return True

    def _in_origin(self, path: str) -> str:
        return self._export.in_origin(path) if self._export else path

    def changed(self) -> bool:
        """One may come or change outside the workspace, or in a folder that is marked as a cache."""
        if not self._read and not self._fixed and self._by_folder and set(self._in_build_folders()) - self._seen:
            return True
        return any(stamp_of(path) != stamp for path, stamp in self._looked_at.items())

    def _nearest(self, folder: str) -> str | None:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder)
        return self._by_folder[folder]

    def _find(self, folder: str) -> str | None:
        """Where clangd is told to look, else upward, and in each build/."""
        settings = peek(os.path.join(folder, ".clangd")) or ""
        named = re.search(r"^\s*CompilationDatabase:\s*[\"']?([^\"'#\n]+)", settings, re.MULTILINE)
        places = [os.path.join(folder, named[1].strip())] if named else []
        for place in (*places, folder, os.path.join(folder, "build")):
            path = os.path.normpath(os.path.join(place, "compile_commands.json"))
            self._looked_at.setdefault(path, stamp_of(path))
            if os.path.isfile(path):
                return path
        parent = os.path.dirname(folder)
        return None if self._fixed or parent == folder else self._nearest(parent)


def _is_found_by_clangd(path: str) -> bool:
    """Whether it lies above the files that it lists, or in a `build` folder that does."""
    folder = os.path.dirname(path)
    project = os.path.dirname(folder) if os.path.basename(folder) == "build" else folder
    files = _read_database(path).files
    return 2 * sum(is_inside(file, project) for file in files) > len(files)


def _named_folder(arguments: Sequence[str], root: str) -> str | None:
    named = re.search("(?:^|\0)--?compile-commands-dir[=\0]([^\0]+)", "\0".join(arguments))
    return os.path.join(root, named[1]) if named else None
