"""The whole answers of the latest calls that had a next page, for as long as nothing changes."""

import asyncio
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from dsh_lsp.disk import Feed, stamp_of
from dsh_tool_lsp.render.body import Body

_MAX_KEPT, _SECONDS = 4, 120


class Whole(NamedTuple):
    body: Body
    notes: Sequence[str]
    warnings: Sequence[str]

    def outside(self) -> set[str]:
        """The files that it names outside the workspace."""
        return {file.path for file in self.body.files() if file.path and not file.inside}


class _Kept(NamedTuple):
    whole: Whole
    feeds: Sequence[Feed]
    outside: dict[str, int | None]
    expiry: asyncio.TimerHandle


class Pages:
    def __init__(self) -> None:
        self._kept: dict[Hashable, _Kept] = {}

    def keep(self, key: Hashable, whole: Whole, feeds: Sequence[Feed]) -> None:
        """The feeds were last taken before the work began, and are now this one's to close."""
        self._drop(key)
        if len(self._kept) == _MAX_KEPT:
            self._drop(next(iter(self._kept)))
        outside = {path: stamp_of(path) for path in whole.outside()}
        self._kept[key] = _Kept(whole, feeds, outside, asyncio.get_running_loop().call_later(_SECONDS, self._drop, key))

    async def get(self, key: Hashable) -> Whole | None:
        if (kept := self._kept.get(key)) is None:
            return None
        fresh = all(stamp_of(path) == stamp for path, stamp in kept.outside.items())
        for feed in kept.feeds:
            fresh = fresh and await feed.is_quiet()
        if self._kept.get(key) is not kept:
            return None
        kept.expiry.cancel()
        self._kept[key] = kept._replace(expiry=asyncio.get_running_loop().call_later(_SECONDS, self._drop, key))
        if not fresh:
            self._drop(key)
        return kept.whole if fresh else None

    def _drop(self, key: Hashable) -> None:
        if kept := self._kept.pop(key, None):
            kept.expiry.cancel()
            for feed in kept.feeds:
                feed.close()
