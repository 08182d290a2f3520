"""What lasts from call to call. None of it can go stale."""

import asyncio
import weakref
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from attrs import define

from dsh_lsp.disk import Disk, Feed, stamp_of
from dsh_tool_lsp.code.source.store import Store
from dsh_tool_lsp.render.body import Whole

T = TypeVar("T")
_FOLLOWED_SECONDS = 600


@define
class _Kept(Generic[T]):
    value: T
    feeds: Sequence[Feed]
    outside: dict[str, int | None]
    expiry: asyncio.TimerHandle


class WhileUnchanged(Generic[T]):
    """The latest few values, each until a file changes or it has not been asked for in some `seconds`."""

    def __init__(self, count: int, seconds: float) -> None:
        self._count, self._seconds = count, seconds
        self._kept: dict[Hashable, _Kept[T]] = {}

    def keep(self, key: Hashable, value: T, feeds: Sequence[Feed], outside: Iterable[str] = ()) -> None:
        """The feeds were last taken before the work began, and are now this one's to close."""
        self._drop(key)
        if len(self._kept) == self._count:
            self._drop(next(iter(self._kept)))
        self._kept[key] = _Kept(value, feeds, {path: stamp_of(path) for path in outside}, self._expiry(key))

    async def get(self, key: Hashable) -> T | None:
        if (kept := self._kept.get(key)) is None:
            return None
        is_fresh = all([await feed.is_quiet() for feed in kept.feeds])
        if self._kept.get(key) is not kept:
            return None
        if not is_fresh or any(stamp_of(path) != stamp for path, stamp in kept.outside.items()):
            self._drop(key)
            return None
        kept.expiry.cancel()
        kept.expiry = self._expiry(key)
        return kept.value

    def _expiry(self, key: Hashable) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(self._seconds, self._drop, key)

    def _drop(self, key: Hashable) -> None:
        if kept := self._kept.pop(key, None):
            kept.expiry.cancel()
            for feed in kept.feeds:
                feed.close()


class Memory:
    def __init__(self) -> None:
        self.store = Store()
        self.pages = WhileUnchanged[Whole](count=4, seconds=120)
        """The answers that had a next page."""
        self.unfinished = WhileUnchanged[object](count=1, seconds=3600)
        """Work that a later call goes on with."""
        self.dependencies: set[str] = set()
        """The files outside the workspace that a server has named."""
        self._followed: dict[Path, tuple[weakref.ref[Feed], asyncio.TimerHandle]] = {}
        """The disk holds a feed while it is open, so the end of the mount frees its record of the files."""

    def follow(self, disk: Disk, workspace: Path) -> None:
        """Keep a workspace's index of words for a while, also if no server runs there."""
        feed = disk.subscribe(workspace)
        self._forget(workspace)
        expiry = asyncio.get_running_loop().call_later(_FOLLOWED_SECONDS, self._forget, workspace)
        self._followed[workspace] = weakref.ref(feed), expiry

    def _forget(self, workspace: Path) -> None:
        if workspace in self._followed:
            reference, expiry = self._followed.pop(workspace)
            expiry.cancel()
            if feed := reference():
                feed.close()
