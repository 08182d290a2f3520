"""Keeping work that grows with its input off the event loop."""

import asyncio
import threading
from collections.abc import Callable
from typing import TypeVar

__all__ = ["Abandoned", "Check", "in_thread", "sized"]

T = TypeVar("T")
Check = Callable[[], None]


class Abandoned(Exception):
    """Nobody waits for this work any more."""


async def in_thread(work: Callable[[Check], T]) -> T:
    """`work` is given a function to call often, which raises `Abandoned` once the caller was cancelled."""
    abandoned = threading.Event()

    def check() -> None:
        if abandoned.is_set():
            raise Abandoned

    try:
        return await asyncio.to_thread(work, check)
    finally:
        abandoned.set()


async def sized(work: Callable[[], T], *, large: bool) -> T:
    """Large work goes to a thread. Small work is done in place, since the trip would cost more than it does."""
    return await asyncio.to_thread(work) if large else work()
