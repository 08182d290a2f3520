"""A test, and the way by which it reaches what is asked about."""

from collections.abc import Sequence
from enum import Enum, IntEnum
from typing import NamedTuple

from dsh_tool_lsp.code.source.document import Occurrence

_NAMED_STEPS, _LONGEST_LABEL = 3, 300


class Way(IntEnum):
    """The surest first."""

    CHANGED = 0
    NAMES = 1
    CALLS = 2
    POSSIBLE_NAMES = 3
    """It names a folder, a pattern, or a name that several files bear."""
    POSSIBLE_CALLS = 4
    IMPORTS = 5
    LOADED = 6
    """The runner reads a file for it."""


_VERBS = {Way.CALLS: "calls", Way.POSSIBLE_CALLS: "may call", Way.IMPORTS: "imports", Way.LOADED: "runs with"}


class Bearing(Enum):
    """What code is to a file that it does not call. The value is its verb."""

    NAMES = "names"
    MAY_NAME = "may name"
    IMPORTS = "imports"
    EMBEDS = "embeds"
    OWNS = "has the snapshot"
    MAY_LOAD = "may load"
    MAY_READ = "may read"


class Naming(NamedTuple):
    """A place that leads to a file by its path."""

    place: Occurrence
    bearing: Bearing
    shown: tuple[str, ...]
    """The file, or the folder that is named for it. Before that stand any templates that lead to it."""
    is_sure: bool
    doubt: int = 0
    """Among those that are as sure, the likeliest has least."""


class TestHit(NamedTuple):
    test: Occurrence
    way: Way
    cost: int
    through: Sequence[str] = ()
    """The functions or the modules on the way, from the test's end."""
    naming: Naming | None = None
    """How the last of those, or else the test, leads on to a file."""
    is_by_a_word: bool = False
    """Whether one of its imports is only inferred, from a word that a file writes."""
    needs_an_import: bool = False
    """Whether it rests on a name that can mean the code only in a test which loads that."""

    @property
    def steps(self) -> list[str]:
        return [*self.through, *(self.naming.shown if self.naming else ())]

    @property
    def label(self) -> str:
        if self.way is Way.CHANGED:
            return "(changed)"
        if not self.steps:
            return "(itself)"
        verb = "may use" if self.is_by_a_word else _VERBS.get(self.way)
        clauses = [f"{verb} {_in_short(self.through)}"] if self.through else []
        if self.naming:
            clauses.append(f"{self.naming.bearing.value} {_in_short(self.naming.shown)}")
        return f"({', which '.join(clauses)})"


def _in_short(steps: Sequence[str]) -> str:
    if len(steps) > _NAMED_STEPS:
        steps = [steps[0], f"{len(steps) - 2} more", steps[-1]]
    return " > ".join(steps)[:_LONGEST_LABEL]
