"""The problems that an unfinished check has found, so that asking again goes on."""

import time
from collections.abc import Callable, Hashable

from dsh_lsp import Problems
from dsh_lsp.disk import Change, Feed

Findings = dict[Hashable, dict[str, Problems]]

_KEPT_SECONDS = 300


class Progress:
    """`feed` began before anything was found, and is this one's to close."""

    def __init__(self, question: Hashable, feed: Feed) -> None:
        self.findings: Findings = {}
        self.used_at = time.monotonic()
        self._question, self._feed = question, feed

    async def holds_for(self, question: Hashable, matters: Callable[[Change], bool]) -> bool:
        """What lies outside the workspace is not followed, so it also does not hold for long."""
        if question != self._question or time.monotonic() - self.used_at > _KEPT_SECONDS:
            return False
        return not any(map(matters, await self._feed.take()))

    def close(self) -> None:
        self._feed.close()
