"""A stretch of work that takes the disk as it first finds it. Where no events come, that saves all sweeps but one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class _Moment:
    def __init__(self) -> None:
        self.is_over = False
        self.swept: set[object] = set()
        self.endings: set[Callable[[], None]] = set()


_MOMENT: ContextVar[_Moment | None] = ContextVar("moment", default=None)


@contextmanager
def one_moment() -> Iterator[None]:
    """A task that begins inside it and outlasts it is on its own again afterwards."""
    moment = _Moment()
    token = _MOMENT.set(moment)
    try:
        yield
    finally:
        _MOMENT.reset(token)
        moment.is_over = True
        moment.swept.clear()
        while moment.endings:
            moment.endings.pop()()


def swept_in_this_moment() -> set[object]:
    """The watchers that have looked at all their files. Outside a moment it is new each time."""
    moment = _this_moment()
    return moment.swept if moment else set()


def at_end_of_moment(ending: Callable[[], None]) -> None:
    """Have it called then, once. Outside a moment that is now."""
    if moment := _this_moment():
        moment.endings.add(ending)
    else:
        ending()


def this_moment() -> object:
    """What the steps of one stretch of work share, and no other has. Outside a moment it is new each time."""
    return _this_moment() or object()


def _this_moment() -> _Moment | None:
    moment = _MOMENT.get()
    return None if moment is None or moment.is_over else moment
