"""Keeping work that grows with its input off the event loop."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Sized
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")
_MANY = 200
Checkpoint = Callable[[], None]


class Abandoned(Exception):
    """Nobody waits for this work any more."""


async def in_thread(work: Callable[[Checkpoint], T]) -> T:
    """`work` is given a function to call often, which raises `Abandoned` once the caller was cancelled."""
    abandoned = threading.Event()

    def check() -> None:
        if abandoned.is_set():
            raise Abandoned

    try:
        return await asyncio.to_thread(work, check)
    finally:
        abandoned.set()


async def each_in_thread(work: Callable[[T], U], items: Iterable[T]) -> dict[T, U]:
    """The result for each item, in their order. It stops between two once the caller was cancelled."""
    if isinstance(items, Sized) and not len(items):
        return {}

    def each(check: Checkpoint) -> dict[T, U]:
        results = {}
        for item in items:
            check()
            results[item] = work(item)
        return results

    return await in_thread(each)


async def joined_in_thread(work: Callable[[T], Iterable[U]], items: Iterable[T]) -> list[U]:
    """The same for work that gives several results for an item."""
    results = await each_in_thread(lambda item: list(work(item)), items)
    return [each for some in results.values() for each in some]


def are_many(*collections: Sized) -> bool:
    """Whether a little work for each of their items would hold the event loop up."""
    return sum(map(len, collections)) > _MANY


async def sized(work: Callable[[], T], *, large: bool) -> T:
    """Large work goes to a thread. Small work is done in place, since the trip would cost more than it does."""
    return await asyncio.to_thread(work) if large else work()
