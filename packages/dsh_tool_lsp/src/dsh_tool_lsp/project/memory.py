"""What lasts from call to call. None of it can go stale."""

import asyncio
from collections.abc import Hashable
from pathlib import Path

from dsh_lsp.disk import Disk, Feed
from dsh_tool_lsp.source.store import Store

_FOLLOWED_SECONDS = 600


class Memory:
    def __init__(self) -> None:
        self.store = Store()
        self.dependencies: set[str] = set()
        """The files outside the workspace that a server has named."""
        self.progress: dict[Hashable, object] = {}
        """Where an operation that ran out of time goes on. It checks for itself that this still holds."""
        self._followed: dict[Path, tuple[Feed, asyncio.TimerHandle]] = {}

    def follow(self, disk: Disk, workspace: Path) -> None:
        """Keep a workspace's index of words for a while, also if no server runs there."""
        feed = disk.subscribe(workspace)
        self._forget(workspace)
        self._followed[workspace] = (
            feed,
            asyncio.get_running_loop().call_later(_FOLLOWED_SECONDS, self._forget, workspace),
        )

    def _forget(self, workspace: Path) -> None:
        if workspace in self._followed:
            feed, expiry = self._followed.pop(workspace)
            expiry.cancel()
            feed.close()
