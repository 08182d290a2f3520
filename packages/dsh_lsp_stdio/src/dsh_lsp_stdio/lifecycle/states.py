"""A session's life as one table. There is no I/O here."""

from enum import Enum, auto


class State(Enum):
    NEW = auto()
    STARTING = auto()  # `initialize` is not answered yet
    LOADING = auto()  # a task of the session's waits until the server has taken in the project, or its changes
    READY = auto()
    LAGGING = auto()  # the last request stopped waiting for the server's own work
    CANCELLING = auto()  # a cancelled request has no answer yet, and the server's grace is running
    ENDED = auto()


class Event(Enum):
    START = auto()
    GREETED = auto()
    CHANGED = auto()
    CAUGHT_UP = auto()
    ANSWERED = auto()  # this and the next two: how a request left
    LATE = auto()
    ABANDONED = auto()
    RESUMED = auto()
    END = auto()


class IllegalMove(Exception):
    """A bug of ours."""


_LEAVING = {Event.ANSWERED: State.READY, Event.LATE: State.LAGGING, Event.ABANDONED: State.CANCELLING}
MOVES: dict[State, dict[Event, State]] = {
    State.NEW: {Event.START: State.STARTING},
    State.STARTING: {Event.GREETED: State.LOADING, **dict.fromkeys(_LEAVING, State.STARTING)},
    State.LOADING: {Event.CAUGHT_UP: State.READY, **dict.fromkeys(_LEAVING, State.LOADING)},
    State.READY: {Event.CHANGED: State.LOADING, **_LEAVING},
    State.LAGGING: {Event.CHANGED: State.LOADING, **_LEAVING},
    State.CANCELLING: {Event.RESUMED: State.READY, **_LEAVING},
    State.ENDED: dict.fromkeys(Event, State.ENDED),
}
UNSETTLED = (State.STARTING, State.LOADING)


def after(state: State, event: Event) -> State:
    if event is Event.END:
        return State.ENDED
    if event not in MOVES[state]:
        raise IllegalMove(f"{event.name} while {state.name}")
    return MOVES[state][event]
