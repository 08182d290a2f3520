"""The time that a call has. Each step takes a part of what is left."""

import math
import time

from dsh_lsp.model.timing import CallTime


class OutOfTime(Exception):
    """Ends a search that goes on until its time is up, and keeps what it has found."""


class Budget:
    def __init__(self, seconds: float, call: CallTime | None = None) -> None:
        now = time.monotonic()
        self._end = now + seconds
        self.call = call or CallTime(now, seconds)
        """The whole, of which this may be a part."""

    @property
    def seconds_left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    @property
    def is_spent(self) -> bool:
        return not self.seconds_left

    def check(self) -> None:
        if self.is_spent:
            raise OutOfTime

    def most(self, *, at_most: float = math.inf) -> "Budget":
        """For the main step, after which little is left to do."""
        return self._part(0.85, at_most)

    def half(self, *, at_most: float = math.inf) -> "Budget":
        """For a step that others of its size follow."""
        return self._part(0.5, at_most)

    def little(self, *, at_most: float = math.inf) -> "Budget":
        """For a step that only prepares another."""
        return self._part(0.25, at_most)

    def _part(self, share: float, at_most: float) -> "Budget":
        """It begins now, and never outlasts this one."""
        return Budget(min(self.seconds_left * share, at_most), self.call)
