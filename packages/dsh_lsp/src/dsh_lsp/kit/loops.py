"""An event loop that another thread can wake also in a sandbox."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any


class _WokenByPipe(asyncio.SelectorEventLoop):
    """asyncio wakes its loop with `send` on a pair of sockets. Codex's sandbox refuses that, and allows a pipe."""

    def __init__(self) -> None:
        super().__init__()
        reading, writing = os.pipe()
        if sys.platform != "win32":
            os.set_blocking(writing, False)
        self._ends = open(reading, "rb", buffering=0), open(writing, "wb", buffering=0)  # noqa: SIM115
        self.add_reader(reading, self._ends[0].read, 1 << 16)

    def call_soon_threadsafe(self, callback: Callable[..., object], *args: Any, **options: Any) -> Any:  # type: ignore[override]
        handle = super().call_soon_threadsafe(callback, *args, **options)
        with suppress(OSError, ValueError):  # it has been closed meanwhile
            self._ends[1].write(b"\0")
        return handle

    def close(self) -> None:
        super().close()
        for end in self._ends:
            end.close()


def new_loop() -> asyncio.AbstractEventLoop:
    return asyncio.new_event_loop() if sys.platform == "win32" else _WokenByPipe()
