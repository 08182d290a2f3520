"""One detector for each workspace, shared by its servers, each of which has a feed of what it has not seen."""

import asyncio
import math
import os
import sys
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from dsh_lsp.disk.listing import ProjectFiles, list_project
from dsh_lsp.disk.moment import swept_in_this_moment
from dsh_lsp.disk.search import Matches, Search
from dsh_lsp.disk.sweep import Sweep
from dsh_lsp.disk.tree import DiskChange, Kind
from dsh_lsp.internal.exports import export_of
from dsh_lsp.kit.threads import in_thread

T = TypeVar("T")


def _detector(root: str) -> Sweep:
    if sys.platform == "linux":
        from dsh_lsp.disk.inotify import Inotify

        return Inotify(root)
    return Sweep(root)


class Watcher:
    """Looks at the disk in a thread, one job at a time. A job outlasts its caller, so no change is lost."""

    def __init__(self, detector: Sweep, search: Search, on_close: Callable[[], object]) -> None:
        self.detector = detector
        self.search = search
        self.listing: ProjectFiles | None = None
        self.last_listing: ProjectFiles | None = None
        """It stays when `listing` is outdated."""
        self.parts: dict[Hashable, frozenset[str]] = {}
        """Parts of the listing, by the keys that callers gave."""
        self.feeds: set[Feed] = set()
        self._on_close = on_close
        self._job: asyncio.Future[object] | None = None
        self._scanned = False
        self._is_written_by_us = export_of(Path(detector.tree.root)) is not None

    async def refresh(self, *, anew: bool = False) -> None:
        """Within one moment a sweep is made once, unless it is wanted `anew`."""
        detector, swept = self.detector, swept_in_this_moment()
        if self in swept and not (anew or detector.has_events or self._is_written_by_us):
            if self._job or detector.suspects:
                await self.run(lambda: list(detector.suspected_changes()), self._publish)
        elif self._job or not self._scanned or not detector.is_quiet():
            await self.run(self._look, self._publish)
            swept.add(self)

    async def run(self, work: Callable[[], T], then: Callable[[T], None] | None = None) -> T:
        while self._job:
            await asyncio.wait([self._job])
        job = asyncio.get_running_loop().run_in_executor(None, work)
        self._job = job  # type: ignore[assignment]

        def finish(_: object) -> None:
            self._job = None
            if then and not job.exception():
                then(job.result())
            if not self.feeds:
                self.detector.close()

        job.add_done_callback(finish)
        return await asyncio.shield(job)

    def leave(self, feed: "Feed") -> None:
        if feed not in self.feeds:
            return
        self.feeds.remove(feed)
        if not self.feeds:
            self._on_close()
            self.detector.tree.abandoned = True
            if not self._job:
                self.detector.close()

    def _look(self) -> list[DiskChange]:
        changes = list(self.detector.changes())
        self._scanned = True
        return changes

    def _publish(self, changes: list[DiskChange]) -> None:
        if self.search.used:
            self.search.changed(change.path for change in changes)
        if any(change.kind is not Kind.CHANGED or change.path.endswith(".gitignore") for change in changes):
            self.listing = None
        for feed in self.feeds:
            feed.add(changes)


class Feed:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._unseen: dict[tuple[str, bool], DiskChange] = {}
        watcher.feeds.add(self)

    @property
    def whole(self) -> bool:
        return not self._watcher.detector.tree.abandoned

    @property
    def worktrees(self) -> frozenset[str]:
        return self._watcher.detector.tree.worktrees

    @property
    def linked_folders(self) -> Mapping[str, str]:
        """The symlinks to folders, with their targets. A change is reported under its own path alone."""
        return dict(self._watcher.detector.tree.linked_folders)

    def differs(self, path: str) -> bool | None:
        """Whether a file has changed since the last `take`; None for one that is not followed.

        It asks the disk, so it also sees a write that raises no event. The next `take` then reports it.
        """
        if differs := self._watcher.detector.tree.differs(path):
            self._watcher.detector.suspects.add(os.path.dirname(path))
        return differs

    def add(self, changes: list[DiskChange]) -> None:
        for change in changes:
            earlier = self._unseen.pop((change.path, change.folder), None)
            if earlier and change.kind is not Kind.DELETED:
                # A file that went and came back is told as created, which every server takes for a new text.
                kind = Kind.CHANGED if earlier.kind is Kind.CHANGED else Kind.CREATED
                change = change._replace(kind=kind, same_time=earlier.same_time or change.same_time)
            self._unseen[change.path, change.folder] = change

    async def look_at(self, paths: Iterable[str]) -> None:
        """Have the next `take` report a change to one of these files, also within one moment."""
        if not self._watcher.detector.has_events:
            await self._watcher.run(lambda: list(map(self.differs, paths)))

    async def take(self, *, anew: bool = False) -> list[DiskChange]:
        """Every change that finished after the last call and before this one, or before the moment that it is in."""
        await self._watcher.refresh(anew=anew)
        changes = list(self._unseen.values())
        self._unseen.clear()
        return changes

    async def is_quiet(self) -> bool:
        """Whether `take` would give nothing."""
        await self._watcher.refresh()
        return self in self._watcher.feeds and not self._unseen

    async def files(self, wanted: Callable[[str], object]) -> list[str]:
        """The workspace's own files, as of the last `take`."""
        return await self._watcher.run(lambda: sorted(filter(wanted, self._watcher.detector.tree.files())))

    async def environments(self) -> list[str]:
        """The Python and conda environments in the workspace."""
        return await self._watcher.run(self._watcher.detector.tree.environments)

    async def project_files(self, key: Hashable = None, wanted: Callable[[str], object] = bool) -> frozenset[str]:
        """The same without what git ignores. `key` names the filter, whose result is kept while it holds."""
        watcher = self._watcher

        def select() -> frozenset[str]:
            if not (watcher.listing and watcher.listing.is_current):
                watcher.parts.clear()
                watcher.listing = watcher.last_listing = list_project(watcher.detector.tree)
            if key not in watcher.parts:
                watcher.parts[key] = frozenset(filter(wanted, watcher.listing.files))
            return watcher.parts[key]

        if watcher.listing and watcher.listing.is_current and (part := watcher.parts.get(key)) is not None:
            return part
        return await watcher.run(select)

    @property
    def listing(self) -> ProjectFiles | None:
        """What the last `project_files` rested on."""
        return self._watcher.last_listing

    async def search(self, word: str, paths: Collection[str], then: Callable[[Matches], T]) -> T:
        """Find a whole word in some of the workspace's files. It and `then` run in a thread, until cancelled."""
        search, unwatched = self._searching()
        return await in_thread(lambda check: then(search.find(word, paths, unwatched, check)))

    async def candidates(self, words: Collection[str], paths: Collection[str]) -> dict[str, object]:
        """Those files that may hold one of the words, each with a version that changes when the file does."""
        search, unwatched = self._searching()
        if not unwatched and (found := search.candidates_at_once(words, paths)) is not None:
            return found
        return await in_thread(lambda check: search.candidates(words, paths, unwatched, check))

    def _searching(self) -> tuple[Search, Collection[str]]:
        self._watcher.search.used = True
        return self._watcher.search, self._watcher.listing.unwatched if self._watcher.listing else ()

    def close(self) -> None:
        self._watcher.leave(self)


class Disk:
    """One for each mount, so that all who follow a folder share one record of it."""

    def __init__(self, max_searched_bytes: int = 16 << 20) -> None:
        self.max_searched_bytes = max_searched_bytes
        self._watchers: dict[Path, Watcher] = {}

    def subscribe(self, root: Path, max_folders: float = math.inf) -> Feed:
        """A feed of the changes below a folder, from its first `take` on. Close it when done.

        Past `max_folders`, a root that nobody else follows is given up, and the feed is no longer `whole`.
        """
        if root not in self._watchers or self._watchers[root].detector.tree.abandoned:
            search = Search(self.max_searched_bytes)
            self._watchers[root] = Watcher(_detector(str(root)), search, partial(self._forget, root))
            self._watchers[root].detector.tree.max_folders = max_folders
        tree = self._watchers[root].detector.tree
        if max_folders > tree.max_folders:
            tree.max_folders = max_folders
        return Feed(self._watchers[root])

    def _forget(self, root: Path) -> None:
        if root in self._watchers and not self._watchers[root].feeds:
            del self._watchers[root]

    def close(self) -> None:
        """Close every feed."""
        for feed in [feed for watcher in self._watchers.values() for feed in watcher.feeds]:
            feed.close()
