"""What lasts from call to call. None of it can go stale."""

import asyncio
import weakref
from pathlib import Path

from dsh_lsp.disk import Disk, Feed
from dsh_tool_lsp.project.progress import Progress
from dsh_tool_lsp.source.store import Store

_FOLLOWED_SECONDS = 600


class Memory:
    def __init__(self) -> None:
        self.store = Store()
        self.dependencies: set[str] = set()
        """The files outside the workspace that a server has named."""
        self.progress: Progress | None = None
        """Of the latest check of many files, unless one is running."""
        self._followed: dict[Path, tuple[weakref.ref[Feed], asyncio.TimerHandle]] = {}
        """The disk holds a feed while it is open, so the end of the mount frees its record of the files."""

    def follow(self, disk: Disk, workspace: Path) -> None:
        """Keep a workspace's index of words for a while, also if no server runs there."""
        feed = disk.subscribe(workspace)
        self._forget(workspace)
        self._followed[workspace] = (
            weakref.ref(feed),
            asyncio.get_running_loop().call_later(_FOLLOWED_SECONDS, self._forget, workspace),
        )

    def _forget(self, workspace: Path) -> None:
        if workspace in self._followed:
            reference, expiry = self._followed.pop(workspace)
            expiry.cancel()
            if feed := reference():
                feed.close()
