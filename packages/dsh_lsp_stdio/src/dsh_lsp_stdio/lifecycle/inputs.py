"""All that a process depends on beyond the workspace's feed. When any of it changes, the process is replaced.

Folders come from the server's own file watchers, from its profile and from symlinks. Files come from chains of
configuration, from its profile, and from its answers.
"""

import asyncio
import os
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

from dsh_lsp.disk import PACKAGE_FOLDERS, Disk, DiskChange, Feed, Kind, stamp_of
from dsh_lsp.internal.paths import changed_at, real_path
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.wire.scratch import is_in_scratch

# Toolchains and downloaded packages are large and are not edited. Only their files that answers name are followed.
_INSTALLED = re.compile(
    r"^/(usr/(local/)?(include|lib\w*|share)|nix/store|System|Library|Applications|opt/homebrew|proc|sys|dev)/|"
    r"/(node_modules|(site|dist)-packages|lib/(python|pypy)[\d.]+t?|typeshed[\w-]*|rustlib|registry/src|git/checkouts|"
    r"pkg/mod|\.pub-cache|dsh-lsp-\w+-\w+)/"
)
_MAX_ROOTS, _MAX_FOLDERS, _MAX_FILES, _LATEST_NAMED = 32, 10_000, 5000, 8


class Inputs:
    def __init__(self, disk: Disk, profile: Profile) -> None:
        self.unfollowed: set[str] = set()
        """Folders that are too many or too large to follow."""
        self._disk, self._profile = disk, profile
        self._root = str(profile.root)
        self._started = time.time_ns()
        self._answered: int | None = None
        self._stamps: dict[str, int | None] = {}
        self._ours: set[str] = set()
        self._named: dict[str, int | None] = {}
        """The files of answers, the latest last. All but the last few are looked at only when they are named again."""
        self._feeds: dict[str, Feed] = {}
        self._seen: set[str] = set()
        self._last_changes: dict[str, int] = {}

    @property
    def _folders(self) -> set[str]:
        """The links of an export lead into the working tree, whose changes are none of the earlier state's."""
        profile = self._profile
        linked = () if profile.guard.export else profile.feed.linked_folders.values()
        return {*profile.input_folders, *profile.client.registrations.outside_folders, *linked}

    async def last_changes(self) -> dict[str, int]:
        """When a source last changed in each. A later change replaces the process, so each is looked at once."""
        files = {*self._profile.input_files, *self._profile.client.registrations.outside_files}
        if new := (self._folders | files) - self._last_changes.keys():
            self._last_changes |= await asyncio.to_thread(lambda: {path: self._last_change(path) for path in new})
        return {real_path(path): at for path, at in self._last_changes.items() if at}

    def _last_change(self, path: str) -> int:
        path = real_path(path)
        if not self._is_apart(path):
            return 0
        paths = [path]
        for folder, folders, names in islice(os.walk(path), _MAX_FOLDERS):
            folders[:] = [name for name in folders if not name.startswith(".") and name not in PACKAGE_FOLDERS]
            paths += (os.path.join(folder, name) for name in names)
        return max((_changed_at(each) for each in paths if self._matter([DiskChange(each, Kind.CHANGED)])), default=0)

    def _is_apart(self, path: str) -> bool:
        """Whether it is neither the workspace's, nor around it, nor installed."""
        if path == self._root or is_inside(path, self._root) or is_inside(self._root, path):
            return False
        return not _INSTALLED.search(os.path.join(path, "").replace(os.sep, "/"))

    async def changed(self) -> bool:
        """What is first heard of now counts as changed if it was touched since the process began.

        What we have written for the process does not, as its successor would be given the same.
        """
        profile, watched = self._profile, self._profile.client.registrations
        for path in (profile.input_files | watched.outside_files) - self._stamps.keys() - self._ours:
            if is_in_scratch(path):
                self._ours.add(path)
            elif self._remember(path, self._started):
                return True
        latest = islice(reversed(self._named.items()), _LATEST_NAMED)
        if any(stamp_of(path) != stamp for path, stamp in chain(self._stamps.items(), latest)):
            return True
        for folder in sorted(self._folders - self._seen, key=len):
            if await self._follow(real_path(folder)):
                return True
            self._seen.add(folder)  # only now: after a cancellation, the next request must look at it again
        for feed in self._feeds.values():
            if self._matter(await feed.take()):
                return True
        return False

    def behind(self, paths: Iterable[str]) -> bool:
        """Take note of an answer's files that no feed follows. Return whether the server may have an old text."""
        since, self._answered = self._answered, self._answered or time.time_ns()
        behind = False
        for path in paths:
            stamp = stamp_of(path)
            if path in self._named:
                behind |= self._named.pop(path) != stamp
            else:
                behind |= since is not None and _touched_since(path, since)
            self._named[path] = stamp
        while len(self._named) > _MAX_FILES:
            del self._named[next(iter(self._named))]
        return behind

    def close(self) -> None:
        while self._feeds:
            self._feeds.popitem()[1].close()

    def _remember(self, path: str, since: int | None) -> bool:
        if len(self._stamps) < _MAX_FILES:
            self._stamps[path] = stamp_of(path)
        return since is not None and _touched_since(path, since)

    def _matter(self, changes: Sequence[DiskChange]) -> bool:
        return bool(self._profile.edits(changes)) or any(map(self._profile.alters_project, changes))

    async def _follow(self, folder: str) -> bool:
        if not self._is_apart(folder) or any(folder == other or is_inside(folder, other) for other in self._feeds):
            return False
        if not os.path.isdir(folder):
            return self._remember(folder, None)
        if len(self._feeds) == _MAX_ROOTS:
            self.unfollowed.add(folder)
            return False
        with ExitStack() as unfinished:
            feed = unfinished.enter_context(closing(self._disk.subscribe(Path(folder), _MAX_FOLDERS)))
            await feed.take()
            if not feed.whole:
                self.unfollowed.add(folder)
                return False
            files = await feed.files(lambda path: self._matter([DiskChange(path, Kind.CHANGED)]))
            paths = {folder, *files, *map(os.path.dirname, files)}  # a folder's time shows a deletion
            touched = await asyncio.to_thread(lambda: any(_touched_since(path, self._started) for path in paths))
            unfinished.pop_all()
        self._feeds[folder] = feed
        return touched


def _changed_at(path: str) -> int:
    try:
        return changed_at(os.stat(path))
    except OSError:
        return 0


def _touched_since(path: str, since: int) -> bool:
    return _changed_at(path) >= since
