"""The work that a server has announced and not ended."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

_MAX_TOKENS = 1000
_COUNT = re.compile(r"\b(\d{1,9}) ?/ ?(\d{1,9})\b")
# A pace is believed once it has been watched this long, and the rest of the work may go this much faster.
_WATCHED_SECONDS, _SPEEDING_UP = 3.0, 3
_LOOK_SECONDS = 0.5


class _Count(NamedTuple):
    """Of a piece of work whose reports count its steps, as "12/900"."""

    first_heard: float
    first_done: int
    done: int
    total: int

    def earliest_end(self, now: float) -> float:
        """Each processor may be just about to finish a step."""
        if now - self.first_heard < _WATCHED_SECONDS:
            return now
        done = self.done + (os.cpu_count() or 1)
        pace = _SPEEDING_UP * (done - self.first_done) / (now - self.first_heard)
        return now + (self.total - done) / pace


class Progress:
    """True while there is such work.

    A token that is created counts as work about to begin, but LSP lets it stay unused. So it lapses after
    `begins_within` seconds, and this server's later tokens count only once they begin.
    """

    def __init__(self, on_lapse: Callable[[], None]) -> None:
        self.begins_within = 2.0
        self.announcements = 0
        self.report: Callable[[str], None] | None = None
        self._on_lapse = on_lapse
        self._titles: dict[int | str, str] = {}
        self._promised: dict[int | str, asyncio.TimerHandle] = {}
        self._keeps_promises = True
        self._counts: dict[int | str, _Count] = {}
        self._looking: dict[asyncio.Timeout, asyncio.TimerHandle] = {}

    def __bool__(self) -> bool:
        return bool(self._titles or self._promised)

    def create(self, params: Any) -> None:
        token = params["token"]
        if self._keeps_promises and token not in self._titles and token not in self._promised:
            self._promised[token] = asyncio.get_running_loop().call_later(self.begins_within, self._lapse, token)
            self.announcements += 1

    def update(self, params: Any) -> None:
        token, value = params["token"], params["value"]
        if timer := self._promised.pop(token, None):
            timer.cancel()
        if value["kind"] == "end":
            self._titles.pop(token, None)
            self._counts.pop(token, None)
        elif (timer or value["kind"] == "begin") and token not in self._titles and len(self._titles) < _MAX_TOKENS:
            self._titles[token] = str(value.get("title", "working"))[:100]
            self.announcements += not timer
        if token in self._titles and "percentage" in value:
            self._count(token, str(value.get("message")))
        if token in self._titles and self.report:
            self.report(f"{self._titles[token]} {value.get('message') or ''}"[:400].strip())

    def _count(self, token: int | str, message: str) -> None:
        if found := _COUNT.search(message):
            done, total, before = int(found[1]), int(found[2]), self._counts.get(token)
            if before and before.done <= done:
                self._counts[token] = before._replace(done=done, total=total)
            else:
                self._counts[token] = _Count(time.monotonic(), done, done, total)

    @property
    def count(self) -> str:
        """For a warning: how far it has come, if it says so."""
        return next((f" ({each.done} of {each.total} done)" for each in self._counts.values()), "")

    def outlasts(self, deadline: float) -> bool:
        now = time.monotonic()
        return any(each.earliest_end(now) > max(deadline, now) for each in self._counts.values())

    @contextmanager
    def cutting_short(self, limit: asyncio.Timeout, deadline: float) -> Iterator[None]:
        """Have a limit expire as soon as the work is seen to outlast a deadline. A slow step sends no report."""
        self._look(limit, deadline)
        try:
            yield
        finally:
            if timer := self._looking.pop(limit, None):
                timer.cancel()

    def _look(self, limit: asyncio.Timeout, deadline: float) -> None:
        if not self.outlasts(deadline):
            self._looking[limit] = asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._look, limit, deadline)
        elif not limit.expired():
            limit.reschedule(0)

    def close(self) -> None:
        while self._promised:
            self._promised.popitem()[1].cancel()

    def _lapse(self, token: int | str) -> None:
        del self._promised[token]
        self._keeps_promises = False
        self._on_lapse()
