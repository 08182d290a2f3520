"""An agent's session, as its hooks report it. Only our three distributions share this."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple, Protocol, runtime_checkable


class Moment(StrEnum):
    START = auto()
    RESUMPTION = auto()
    CONTINUATION = auto()
    """A start that only follows the shortening of a conversation."""
    START_OF_TURN = auto()
    START_OF_CALL = auto()
    """Of any tool that may change a file."""
    END_OF_CALL = auto()
    START_OF_DELEGATION = auto()
    """Of the call that runs a subagent, in a program whose other events do not name one."""
    END_OF_DELEGATION = auto()
    END_OF_TURN = auto()
    END_OF_OVERTIME = auto()
    """That of a turn which a hook has already prolonged, or cannot prolong."""


MAIN_AGENT = ""


class HookEvent(NamedTuple):
    session: str
    moment: Moment
    agent: str = MAIN_AGENT
    """Else a subagent's id. Its whole life is one turn."""
    call: str = ""
    """What the start and the end of one call have in common."""
    files: Sequence[str] | None = None
    """The only ones that the call can write, or has written. None if it may write any, as a shell command may."""
    ran_since: float | None = None
    """At a call's end: when its wait for the user's permission was over, if the program says. As `time.time`."""
    seldom_writes: bool = False
    """Whether it is a command that reads, tests or checks."""
    goes_on: bool = False
    """At a call's end: whether it has left a command running."""


class Told(NamedTuple):
    to_model: str = ""
    to_user: str = ""


@runtime_checkable
class Follower(Protocol):
    """A tool that says what a session's edits broke."""

    async def follow(self, event: HookEvent, seconds: float) -> Told:
        """It answers within `seconds`. Work that takes longer goes on, for a later event."""

    def stop_following(self) -> None:
        """End that work, as the mount ends."""
