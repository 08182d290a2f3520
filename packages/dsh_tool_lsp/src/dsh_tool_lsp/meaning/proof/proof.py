"""What is to be proved, and what a proof has found."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_lsp import Problem
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.proof.patched import Landing
from dsh_tool_lsp.states.change import Change


class Claim(NamedTuple):
    """That after a change some names mean what they do now, and some files have no more errors than now."""

    change: Change
    names: Collection[Occurrence]
    files: Sequence[Document]
    is_a_rename: bool = False
    """Whether each edit spells a name anew. In any other change, a name that is edited is gone.

    Several plans of a rename may be tried, so a running server's word must do for it, though a file moves.
    """


class Shift(NamedTuple):
    """A name that would mean something else. With no landing `after`, it would mean nothing."""

    place: Occurrence
    before: frozenset[Landing]
    after: frozenset[Landing]


class Complaint(NamedTuple):
    """A new problem. `place` is the piece of today's file that it is about, or else of a new file."""

    place: Occurrence
    problem: Problem
    path: str
    """Of the file that would have it, which is another than that of `place` if the code is carried there."""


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
