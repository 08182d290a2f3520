"""An agent's session, as its hooks report it. Only our three distributions share this."""

from enum import StrEnum, auto
from typing import NamedTuple, Protocol, runtime_checkable


class Moment(StrEnum):
    START = auto()
    CONTINUATION = auto()
    """A start that only follows the shortening of a conversation."""
    EDIT = auto()
    """After any action that may have changed a file."""
    END_OF_TURN = auto()
    END_OF_OVERTIME = auto()
    """That of a turn which a hook has already prolonged, where the program says so."""


class Told(NamedTuple):
    to_model: str = ""
    to_user: str = ""


@runtime_checkable
class Follower(Protocol):
    """A tool that says what a session's edits broke."""

    async def follow(self, session: str, moment: Moment, seconds: float) -> Told:
        """It answers within `seconds`. Work that takes longer goes on, for a later moment."""
