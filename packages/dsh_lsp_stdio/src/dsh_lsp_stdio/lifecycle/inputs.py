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

from dsh_lsp.disk import Change, Disk, Feed, Kind, stamp_of
from dsh_lsp.internal.paths import changed_at
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.servers.generic import Profile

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
        self._named: dict[str, int | None] = {}
        """The files of answers, the latest last. All but the last few are looked at only when they are named again."""
        self._feeds: dict[str, Feed] = {}
        self._seen: set[str] = set()

    async def changed(self) -> bool:
        """What is first heard of now counts as changed if it was touched since the process began."""
        profile, watched = self._profile, self._profile.client.registrations
        for path in (profile.input_files | watched.outside_files) - self._stamps.keys():
            if self._remember(path, self._started):
                return True
        latest = islice(reversed(self._named.items()), _LATEST_NAMED)
        if any(stamp_of(path) != stamp for path, stamp in chain(self._stamps.items(), latest)):
            return True
        folders = {*profile.input_folders, *watched.outside_folders, *profile.feed.linked_folders.values()}
        for folder in sorted(folders - self._seen, key=len):
            if await self._follow(os.path.realpath(folder)):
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

    def _matter(self, changes: Sequence[Change]) -> bool:
        return bool(self._profile.edits(changes)) or any(map(self._profile.alters_project, changes))

    async def _follow(self, folder: str) -> bool:
        known = (self._root, *self._feeds)
        if any(folder == other or is_inside(folder, other) for other in known) or is_inside(self._root, folder):
            return False
        if _INSTALLED.search(os.path.join(folder, "").replace(os.sep, "/")):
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
            files = await feed.files(lambda path: self._matter([Change(path, Kind.CHANGED)]))
            paths = {folder, *files, *map(os.path.dirname, files)}  # a folder's time shows a deletion
            touched = await asyncio.to_thread(lambda: any(_touched_since(path, self._started) for path in paths))
            unfinished.pop_all()
        self._feeds[folder] = feed
        return touched


def _touched_since(path: str, since: int) -> bool:
    try:
        status = os.stat(path)
    except OSError:
        return False
    return changed_at(status) >= since
