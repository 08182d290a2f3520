"""What a proof has found."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp import Problem
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.proof.patched import Landing


class Shift(NamedTuple):
    """A name that would mean something else. With no landing `after`, it would mean nothing."""

    place: Occurrence
    before: frozenset[Landing]
    after: frozenset[Landing]


class Complaint(NamedTuple):
    """A new problem. `place` is the piece of today's file that it is about."""

    place: Occurrence
    problem: Problem


class Proof(NamedTuple):
    shifts: Sequence[Shift] = ()
    errors: Sequence[Complaint] = ()
    warnings: Sequence[Complaint] = ()
    kept: int = 0
    """How many names have been seen to mean what they did."""
    checked: int = 0
    """How many files have been checked."""
    lacks: str = ""
    """Why it does not cover all that it was given, if it does not."""

    @property
    def faults(self) -> int:
        return len(self.shifts) + len(self.errors)
