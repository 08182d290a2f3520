"""The work that a server has announced and not ended."""

import asyncio
from collections.abc import Callable
from typing import Any

_MAX_TOKENS = 1000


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
        elif (timer or value["kind"] == "begin") and token not in self._titles and len(self._titles) < _MAX_TOKENS:
            self._titles[token] = str(value.get("title", "working"))[:100]
            self.announcements += not timer
        if token in self._titles and self.report:
            self.report(f"{self._titles[token]} {value.get('message') or ''}"[:400].strip())

    def close(self) -> None:
        while self._promised:
            self._promised.popitem()[1].cancel()

    def _lapse(self, token: int | str) -> None:
        del self._promised[token]
        self._keeps_promises = False
        self._on_lapse()
