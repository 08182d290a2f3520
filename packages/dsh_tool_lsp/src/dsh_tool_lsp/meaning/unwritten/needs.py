"""The ways in which a symbol may be needed though no code writes its name."""

from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence


class Need(Enum):
    TEST = auto()
    ENTRY_POINT = auto()
    DECLARED_ENTRY = auto()
    """`lsp.json` says that it is used from outside."""
    DECORATED = auto()
    IMPLICIT = auto()
    """The language or its library calls a function of this name."""
    PROTOCOL = auto()
    """It is a constructor, or the language's own library looks for a method of this name in any object."""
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
    LOADED = auto()
    """Only a tool loads its file."""
    HANDED_OVER = auto()
    """A library or an enumeration is given its class or its object whole."""
    NAMED_BY_DECORATOR = auto()
    """A library is given the declaration itself, and may go by its name."""


class Ground(NamedTuple):
    """`words` complete a sentence that begins with the symbol's name. `place` is what shows it."""

    words: str
    place: Occurrence

    def told(self, files: Files, symbol: Collection[Declaration]) -> str:
        """The words, with the place if that is another one of the project than the symbol's own."""
        is_elsewhere = files.is_own(self.place.path) and self.place not in map(files.occurrence_of, symbol)
        return f"{self.words}, at {files.some_lines([self.place])}" if is_elsewhere else self.words


class Needed(NamedTuple):
    symbol: tuple[Declaration, ...]
    need: Need
    ground: Ground
