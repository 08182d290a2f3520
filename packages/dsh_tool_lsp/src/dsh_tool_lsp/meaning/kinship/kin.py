"""What one declaration is to another."""

from enum import Enum, auto
from typing import NamedTuple

from dsh_tool_lsp.code.languages.values import Declaration


class Tie(Enum):
    """The closest first."""

    BELOW = auto()
    """A subtype, an override or an implementation."""
    ABOVE = auto()
    MIXED_IN = auto()
    """A third class derives from both."""
    SHAPE = auto()
    """It has the members of an interface that it does not name, or is such an interface."""
    UNKNOWN = auto()
    STRANGER = auto()


class Kin(NamedTuple):
    """`through` names its neighbour on the way to the one asked about. It is not `sure` if a step is a guess."""

    declaration: Declaration
    tie: Tie
    sure: bool = False
    through: str = ""

    @property
    def closeness(self) -> tuple[bool, int]:
        """The lower, the closer."""
        return not self.sure, self.tie.value
