"""A stretch of work that takes the disk as it first finds it. Where no events come, that saves all sweeps but one."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SWEPT: ContextVar[list[set[object]] | None] = ContextVar("swept", default=None)


@contextmanager
def one_moment() -> Iterator[None]:
    """A task that begins inside it and outlasts it is on its own again afterwards."""
    holder: list[set[object]] = [set()]
    token = _SWEPT.set(holder)
    try:
        yield
    finally:
        holder.clear()
        _SWEPT.reset(token)


def swept_in_this_moment() -> set[object]:
    """The watchers that have looked at all their files. Outside a moment it is new each time."""
    holder = _SWEPT.get()
    return holder[0] if holder else set()
