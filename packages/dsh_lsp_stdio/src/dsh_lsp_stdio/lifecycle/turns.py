"""Whose turn it is with a server. It serves one request at a time, and a question goes before a check."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from dsh_lsp.disk import at_end_of_moment, this_moment

T = TypeVar("T")


class Turns:
    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._askers: set[object] = set()
        """The calls that have asked a question, and have not ended. Most go on to ask another."""
        self._asker_left = asyncio.Event()
        self._interruption: asyncio.Timeout | None = None
        """Of the check whose turn it is."""

    @property
    def is_taken(self) -> bool:
        return self._lock.locked()

    async def of_question(self, work: Callable[[], Awaitable[T]]) -> T:
        asker = this_moment()
        self._askers.add(asker)
        if self._interruption and not self._interruption.expired():
            self._interruption.reschedule(0)
        try:
            async with self._lock:
                return await work()
        finally:
            at_end_of_moment(partial(self._leave, asker))

    async def of_check(self, work: Callable[[], Awaitable[T]], end: float) -> T:
        """`work` is cancelled for each question, and begun again once that call has ended.

        After `end` it has nothing left to do but to give what it has found, and waits its turn like any other.
        """
        own = {this_moment()}
        while time.monotonic() < end:
            if self._askers - own:
                self._asker_left.clear()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._asker_left.wait(), end - time.monotonic())
                continue
            async with self._lock:
                if self._askers - own:
                    continue
                interruption = asyncio.timeout(None)
                try:
                    async with interruption:
                        self._interruption = interruption
                        return await work()
                except TimeoutError:
                    if not interruption.expired():
                        raise
                finally:
                    self._interruption = None
        async with self._lock:
            return await work()

    def _leave(self, asker: object) -> None:
        self._askers.discard(asker)
        self._asker_left.set()
