"""The time that a call has. Each step takes a part of what is left."""

import math
import time


class Budget:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return max(self._end - time.monotonic(), 0)

    @property
    def is_spent(self) -> bool:
        return not self.seconds_left

    def part(self, share: float = 1, *, at_most: float = math.inf) -> "Budget":
        """It begins now, and never outlasts this one."""
        return Budget(min(self.seconds_left * share, at_most))
