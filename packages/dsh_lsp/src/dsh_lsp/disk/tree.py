"""A record of a workspace's files, and what a second look finds changed."""

import hashlib
import math
import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from dsh_lsp.internal.paths import is_link, is_link_status, is_plain_folder, real_path
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.workspace import is_worktree

PACKAGE_FOLDERS = ("node_modules", "site-packages", "dist-packages")
_SKIPPED = frozenset({".git", ".hg", ".svn", ".jj", "__pycache__"})
# A program that is run in a project, as by an editor, may keep its index there and not tag it as a cache.
_INDEX_OF_A_PROGRAM = re.compile(r"[/\\]\.cache[/\\][^/\\]+[/\\]index$")
_TOWARD_PACKAGES = re.compile(r"[Ll]ib(64)?|(python|pypy)[\d.]*t?|site-packages|pyvenv\.cfg")
_FOLDER = -1
_MAX_HASHED_BYTES = 16 << 20


class Kind(IntEnum):
    """The values are LSP's `FileChangeType`."""

    CREATED = 1
    CHANGED = 2
    DELETED = 3


class DiskChange(NamedTuple):
    """`package` marks an entry of `node_modules` or `site-packages`; `same_time`, an edit that hid its time."""

    path: str
    kind: Kind
    folder: bool = False
    package: bool = False
    same_time: bool = False


class _Scope(Enum):
    SOURCE = auto()
    ENVIRONMENT = auto()  # only the way to site-packages
    PACKAGES = auto()  # only the top level, which is enough to notice an install
    NOTHING = auto()  # a cache, or a worktree


class _Folder(NamedTuple):
    inherited: _Scope
    scope: _Scope
    stamps: dict[str, int]


def stamp_from(status: os.stat_result) -> int:
    """One small number for each file: the modification time above a hash of what else an edit moves."""
    inode = 0 if os.name == "nt" else status.st_ino  # there a folder's listing has none
    rest = hash((status.st_ctime_ns, status.st_size, inode))
    return abs(status.st_mtime_ns) << 64 | rest & (1 << 64) - 1


def stamp_of(path: str) -> int | None:
    try:
        return stamp_from(os.stat(path))
    except OSError:
        return None


def _identity(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def is_recent(status: os.stat_result, now: int) -> bool:
    """Whether the clock that stamps files may not have ticked since, so that another edit would not show."""
    latest = status.st_ctime_ns
    if latest < status.st_mtime_ns < now + 10**10:
        latest = status.st_mtime_ns
    return now - latest < (50_000_000 if latest % 10_000_000 else 2_100_000_000)


def _digest(path: str) -> object:
    try:
        return hashlib.blake2b(read_bytes(path, _MAX_HASHED_BYTES)).digest()
    except OSError:
        return object()  # equal to nothing: it counts as changed


def _ignore(folder: str) -> None:
    """Stand in for a watch where there is none."""


class Tree:
    """Not safe for two threads at once. `entering` is called before a folder is listed, and `left` when it is gone."""

    def __init__(
        self, root: str, entering: Callable[[str], None] = _ignore, left: Callable[[str], None] = _ignore
    ) -> None:
        self.root = root
        self.worktrees: frozenset[str] = frozenset()
        self.links: dict[str, int | None] = {}
        """Files with a second name, hard or symbolic, and their stamps. They may change with no event here."""
        self.symlinks: set[str] = set()
        self.unlisted: dict[str, str] = {}
        """The folders that could not be listed, each with the cause."""
        self.linked_folders: dict[str, str] = {}
        """Symlinks to folders, with their targets. They are not followed."""
        self._identity: tuple[int, int] | None = None
        self.abandoned = False
        self.max_folders = math.inf
        self._entering = entering
        self._left = left
        self._folders: dict[str, _Folder] = {}
        self._recent: dict[str, object] = {}

    def detach(self) -> None:
        """Call `entering` and `left` no more."""
        self._entering = self._left = _ignore

    def files(self) -> Iterator[str]:
        """The workspace's own files: no package, cache or worktree."""
        for path, folder in self._folders.items():
            if folder.scope is _Scope.SOURCE:
                prefix = os.path.join(path, "")
                yield from (prefix + name for name, stamp in folder.stamps.items() if stamp != _FOLDER)

    def environments(self) -> list[str]:
        return [p for p, f in self._folders.items() if (f.inherited, f.scope) == (_Scope.SOURCE, _Scope.ENVIRONMENT)]

    def source_folders(self) -> set[str]:
        return {path for path, folder in self._folders.items() if folder.scope is _Scope.SOURCE}

    def moved_links(self) -> set[str]:
        """The folders of the linked files that may have changed."""
        return {
            os.path.dirname(path)
            for path, stamp in self.links.items()
            if path not in self.linked_folders and (path in self._recent or stamp_of(path) != stamp)
        }

    def root_moved(self) -> bool:
        """Whether another folder now has the root's path. The kernel tells nothing when a parent is renamed."""
        return self._identity != _identity(self.root)

    def differs(self, path: str) -> bool | None:
        """Whether a file is not as it was last seen; None for one that is not followed."""
        folder = self._folders.get(os.path.dirname(path))
        if folder is None or folder.scope is not _Scope.SOURCE:
            return None
        return folder.stamps.get(os.path.basename(path)) != stamp_of(path)

    def sweep(self) -> Iterator[DiskChange]:
        if self.root_moved():
            self._identity = _identity(self.root)
            if self._folders:
                yield DiskChange(self.root, Kind.CREATED, folder=True)
        yield from self._look(self.root, _Scope.SOURCE, deep=True)

    def revisit(self, path: str, *, deep: bool) -> Iterator[DiskChange]:
        """Look again at a known folder, and at the new folders in it; if `deep`, at all below it."""
        if path in self._folders and not is_link(path):
            yield from self._look(path, self._folders[path].inherited, deep)

    def _look(self, top: str, inherited: _Scope, deep: bool) -> Iterator[DiskChange]:
        """The first look only records."""
        queue, is_first = [(top, inherited, deep)], not self._folders
        while queue and not self.abandoned:
            path, inherited, deep = queue.pop()
            self._entering(path)
            scope, entries = self._list(path, inherited)
            before = self._folders.get(path) or _Folder(inherited, scope, {})
            stamps: dict[str, int] = {}
            packages, now = scope is _Scope.PACKAGES, time.time_ns()
            for entry in entries:
                old = before.stamps.get(entry.name)
                if below := _scope_below(entry, scope):
                    stamps[entry.name] = _FOLDER
                    if deep or old != _FOLDER or scope is not before.scope:
                        queue.append((entry.path, below, deep or scope is not before.scope))
                    edited = False
                elif status := self._status(entry, packages):
                    stamp = stamps[entry.name] = stamp_from(status)
                    edited = self._edited_unseen(entry.path, status, now) or stamp != old
                else:
                    continue
                if is_first:
                    continue
                if old is not None and (old == _FOLDER) != bool(below):
                    yield from self._remove(entry.path, old, packages, replaced=True)
                    old = None
                if old is None:
                    yield DiskChange(entry.path, Kind.CREATED, bool(below), packages)
                elif edited:
                    yield DiskChange(entry.path, Kind.CHANGED, False, packages, old >> 64 == stamps[entry.name] >> 64)
            for name in before.stamps.keys() - stamps.keys():
                yield from self._remove(os.path.join(path, name), before.stamps[name], before.scope is _Scope.PACKAGES)
            self._folders[path] = _Folder(inherited, scope, stamps)
            self.abandoned |= len(self._folders) > self.max_folders

    def _list(self, path: str, scope: _Scope) -> tuple[_Scope, list[os.DirEntry[str]]]:
        try:
            with os.scandir(path) as listing:
                entries = {entry.name: entry for entry in listing}
            self.unlisted.pop(path, None)
        except OSError as error:
            entries = {}
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                self.unlisted[path] = str(error.strerror)
        if path in self.worktrees:
            self.worktrees -= {path}
        if scope is _Scope.SOURCE and path != self.root:
            if "pyvenv.cfg" in entries or "conda-meta" in entries:  # first: uv tags its environments as caches
                scope = _Scope.ENVIRONMENT
            elif ".git" in entries and is_worktree(path):
                self.worktrees |= {path}
                return _Scope.NOTHING, []
            elif "CACHEDIR.TAG" in entries or _INDEX_OF_A_PROGRAM.search(path, len(self.root)):
                return _Scope.NOTHING, []
        if scope is _Scope.ENVIRONMENT:
            return scope, [entry for name, entry in entries.items() if _TOWARD_PACKAGES.fullmatch(name)]
        if scope is _Scope.PACKAGES:  # hidden folders here are tools' caches
            return scope, [e for name, e in entries.items() if name not in _SKIPPED and not _is_hidden_folder(e)]
        return scope, [entry for name, entry in entries.items() if name not in _SKIPPED]

    def _status(self, entry: os.DirEntry[str], packages: bool) -> os.stat_result | None:
        """The status of a file, or of a symlink's target if that is a file."""
        try:
            status = entry.stat(follow_symlinks=False)
        except OSError:
            return None
        if self.links or self.linked_folders:
            self._unlink(entry.path)
        if not is_link_status(status):
            if status.st_nlink > 1 and not packages:
                self.links[entry.path] = stamp_from(status)
            return status
        if os.path.isdir(entry.path):
            self.linked_folders[entry.path] = real_path(entry.path)
        if packages:
            return status
        self.symlinks.add(entry.path)
        self.links[entry.path] = stamp_of(entry.path) if os.path.isfile(entry.path) else None
        with suppress(OSError):
            return status if self.links[entry.path] is None else os.stat(entry.path)
        return status

    def _unlink(self, path: str) -> None:
        self.links.pop(path, None)
        self.symlinks.discard(path)
        self.linked_folders.pop(path, None)

    def _edited_unseen(self, path: str, status: os.stat_result, now: int) -> bool:
        """A file that was recent at the last look is compared by content."""
        recent = is_recent(status, now) and stat.S_ISREG(status.st_mode)
        if not recent and path not in self._recent:
            return False
        digest = _digest(path)
        edited = self._recent.pop(path, digest) != digest
        if recent:
            self._recent[path] = digest
        return edited

    def _remove(self, top: str, stamp: int, package: bool, replaced: bool = False) -> Iterator[DiskChange]:
        queue = [(top, stamp, package)]
        while queue:
            path, stamp, package = queue.pop()
            yield DiskChange(path, Kind.DELETED, stamp == _FOLDER, package)
            if not (replaced and path == top and stamp == _FOLDER):  # else these are of the file now there
                self._recent.pop(path, None)
                self._unlink(path)
            if folder := self._folders.pop(path, None):
                self._left(path)
                self.unlisted.pop(path, None)
                self.worktrees -= {path}
                package = folder.scope is _Scope.PACKAGES
                queue += [(os.path.join(path, name), stamp, package) for name, stamp in folder.stamps.items()]


def _is_hidden_folder(entry: os.DirEntry[str]) -> bool:
    return entry.name.startswith(".") and is_plain_folder(entry)


def _scope_below(entry: os.DirEntry[str], scope: _Scope) -> _Scope | None:
    """How far to look into an entry; None for a file, a symlink or an installed package."""
    if not is_plain_folder(entry):
        return None
    if scope is _Scope.PACKAGES:
        return scope if entry.name.startswith("@") else None
    return _Scope.PACKAGES if entry.name in PACKAGE_FOLDERS else scope
