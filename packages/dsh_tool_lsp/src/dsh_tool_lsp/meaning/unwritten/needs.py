"""The ways in which a symbol may be needed though no code writes its name."""

from enum import Enum, auto
from typing import NamedTuple

from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Occurrence


class Need(Enum):
    TEST = auto()
    ENTRY_POINT = auto()
    DECORATED = auto()
    IMPLICIT = auto()
    """The language or its library calls a function of this name."""
    USUAL_CALLBACK = auto()
    """It is a constructor, or is named as the methods are that libraries call on what they are given."""
    DEFINES_ITS_TYPE = auto()
    DATA = auto()
    LIBRARY_INTERFACE = auto()
    """It may implement an interface that the project never names at a call."""
    PASTED = auto()
    OF_A_BASE = auto()
    """A library's base has such a member, or a base is not known."""
    UNDER_A_LIBRARY = auto()
    """Its class has a library's base, which may look for any member."""
    REGISTERED = auto()
    INHERITED_TEST = auto()
    PICKED = auto()
    """Code picks members of its class, or names of its module, by a name that it computes."""
    SETTING = auto()
    """It is a variable of a file that nothing imports as a library."""
    HANDED_OVER = auto()


class Ground(NamedTuple):
    """`words` complete a sentence that begins with the symbol's name. `place` is what shows it."""

    words: str
    place: Occurrence


class Needed(NamedTuple):
    symbol: tuple[Declaration, ...]
    need: Need
    ground: Ground
