"""The notes and warnings that a call gathers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from dsh_lsp import ErrorCode, LspError, Result
from dsh_tool_lsp.asking.gaps import Gap

_MAX_NAMED = 3


class Remark(NamedTuple):
    level: Literal["note", "warning"]
    text: str


class Remarks:
    """Each is kept once, in the order in which it was first made."""

    def __init__(self) -> None:
        self._made: dict[Remark, None] = {}
        self.gaps: set[Gap] = set()
        """Those of every search of the call. They are put into words at its end."""

    @property
    def notes(self) -> list[str]:
        return [each.text for each in self._made if each.level == "note"]

    @property
    def warnings(self) -> list[str]:
        return [each.text for each in self._made if each.level == "warning"]

    def note(self, text: str) -> None:
        self._made[Remark("note", text)] = None

    def warn(self, text: str) -> None:
        self._made[Remark("warning", text)] = None

    def take_over(self, other: "Remarks") -> None:
        """Its warnings and gaps, but not its notes."""
        self.gaps |= other.gaps
        for text in other.warnings:
            self.warn(text)

    def take_from(self, result: Result) -> None:
        for text in result.notes:
            self.note(text)
        for text in result.warnings:
            self.warn(text)

    @contextmanager
    def optional(self, loss: str, *, if_unsupported: str = "") -> Iterator[None]:
        """A step whose failure keeps the answer. The warning gives `loss` and the true cause.

        `if_unsupported` is a note in its place, for a server that lacks the operation. It may hold `{cause}`.
        """
        try:
            yield
        except LspError as error:
            if if_unsupported and error.code is ErrorCode.UNSUPPORTED_OPERATION:
                self.note(if_unsupported.format(cause=cause_of(error)))
            else:
                self.warn(f"{loss}: {cause_of(error)}")


def cause_of(error: LspError) -> str:
    """One line for a failure that the call outlives. No call outlives the end of its mount."""
    if error.code is ErrorCode.DISPOSED:
        raise error
    return " ".join(error.message.split())[:400]


def some_of(names: Sequence[str], most: int = _MAX_NAMED) -> str:
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most} more" if len(names) > most else listed
