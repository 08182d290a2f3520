"""Showing a long wait, and saying nothing about a short one."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dsh_lsp.kit.terminal import StatusLine
from dsh_lsp.kit.text import printable

Report = Callable[[str], None]

_QUIET_SECONDS = 1.0
_REFRESH_SECONDS = 0.25


@contextmanager
def paced(show: Report) -> Iterator[Report]:
    """Yield a `report`. Once a second has passed, its latest text goes to `show` whenever it changes."""
    loop = asyncio.get_running_loop()
    latest, shown = "waiting for the language server", ""
    timer: asyncio.TimerHandle

    def report(text: str) -> None:
        nonlocal latest
        latest = text

    def tick() -> None:
        nonlocal shown, timer
        timer = loop.call_later(_REFRESH_SECONDS, tick)
        if latest != shown:
            shown = latest
            show(printable(latest[:200]))

    timer = loop.call_later(_QUIET_SECONDS, tick)
    try:
        yield report
    finally:
        timer.cancel()


@contextmanager
def status_line() -> Iterator[Report | None]:
    """Yield a `report` that keeps one line of standard error up to date, or None if that is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    with StatusLine() as line, paced(line.show) as report:
        yield report
