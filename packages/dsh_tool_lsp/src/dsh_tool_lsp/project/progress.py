"""What the latest check of many files has found, so that the next need not find it again."""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable

from dsh_lsp import Problems
from dsh_lsp.disk import Change, Feed

_KEPT_SECONDS = 600


class Progress:
    """`feed` began before anything was found, and is this one's to close. The findings are by server, then by path."""

    def __init__(self, question: Hashable, feed: Feed) -> None:
        self.now: defaultdict[str, dict[str, Problems]] = defaultdict(dict)
        """Of the files as they are. It is emptied when a check has finished, so that the next one is fresh."""
        self.before: defaultdict[str, dict[str, Problems]] = defaultdict(dict)
        """Of the files as they were in the commit."""
        self._question, self._feed = question, feed
        self._began = time.monotonic()

    async def holds_for(
        self, question: Hashable, matters: Callable[[Change], bool], is_edit: Callable[[Change], bool]
    ) -> bool:
        """An edit leaves the commit's problems as they were. Nothing lasts long, as libraries are not followed."""
        if question != self._question or time.monotonic() - self._began > _KEPT_SECONDS:
            return False
        changes = list(filter(matters, await self._feed.take()))
        if changes:
            self.now.clear()
        return all(map(is_edit, changes))

    def close(self) -> None:
        self._feed.close()
