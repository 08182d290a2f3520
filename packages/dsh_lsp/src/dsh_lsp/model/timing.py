"""The time of a whole call. Only our three distributions share this, and nothing in it is promised."""

import time
from typing import NamedTuple


class CallTime(NamedTuple):
    """A request may be just one step of a call. `began` is a `time.monotonic()` value."""

    began: float
    seconds: float
    has_own_answer: bool = False
    """Whether the caller would rather give a rough answer of its own than wait for a server that is swamped."""

    @property
    def end(self) -> float:
        return self.began + self.seconds

    @property
    def waited(self) -> float:
        return time.monotonic() - self.began
