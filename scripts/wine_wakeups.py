"""scripts/test-windows adds this to asyncio, so that threads take turns to wake a loop.

A thread wakes a loop by sending it a byte. asyncio ignores "would block", since a full socket wakes the loop anyway.
Wine also says "would block" while another thread's send is under way, whose byte the loop may have read already
(`send_socket` in its server/sock.c). The loop then sleeps until its next timer, with a result waiting.
"""

import threading
from asyncio.proactor_events import BaseProactorEventLoop
from asyncio.selector_events import BaseSelectorEventLoop
from collections.abc import Callable

_TURN = threading.RLock()


def _in_turn(wake: Callable[[object], None]) -> Callable[[object], None]:
    def wake_in_turn(loop: object) -> None:
        with _TURN:
            wake(loop)

    return wake_in_turn


for kind in (BaseProactorEventLoop, BaseSelectorEventLoop):
    kind._write_to_self = _in_turn(kind._write_to_self)
