"""What a search could not see. An empty result proves something only if it has no gap."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Cause(Enum):
    UNREAD = auto()
    """A file could not be read or parsed."""
    LEFT_OUT = auto()
    """git tracks a file that is not on disk."""
    BUNDLE = auto()
    """A file is made of others, which are searched in its place if the project has them."""
    NO_TIME = auto()
    FAILED = auto()
    """git or a server gave an error."""


class Gap(NamedTuple):
    cause: Cause
    path: str = ""
    detail: str = ""
    is_too_large: bool = False
    """Whether a higher limit on the size of a file would close it."""


class Found(NamedTuple, Generic[T]):
    items: Sequence[T]
    gaps: frozenset[Gap] = frozenset()

    @property
    def is_whole(self) -> bool:
        """Whether all source code was seen."""
        return all(gap.cause is Cause.BUNDLE for gap in self.gaps)
