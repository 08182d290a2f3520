"""The processes that a server began: their work, and the ending of those that have left its group."""

import os
import uuid
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

_VARIABLE = "LANGUAGE_SERVER_RUN"


class Descendants:
    """They are known by their parents while those live, and after that by a variable that they inherit."""

    def __init__(self) -> None:
        self.mark = {_VARIABLE: uuid.uuid4().hex}
        self._known: list[psutil.Process] = []

    def note(self, pid: int) -> None:
        import psutil  # only an ending pays for it

        with suppress(psutil.Error):
            self._known += psutil.Process(pid).children(recursive=True)

    def kill(self) -> None:
        import psutil

        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if pid != os.getpid() and process.environ().get(_VARIABLE) == self.mark[_VARIABLE]:
                    self._known.append(process)
        for process in self._known:
            with suppress(psutil.Error):
                process.kill()  # psutil checks that the id has not passed to another process


def processor_seconds(pid: int | None) -> float:
    """Of a process and all below it, those that have ended included."""
    import psutil

    seconds = 0.0
    with suppress(psutil.Error):
        for each in (psutil.Process(pid), *psutil.Process(pid).children(recursive=True)) if pid else ():
            with suppress(psutil.Error):
                times = each.cpu_times()
                seconds += times.user + times.system + times.children_user + times.children_system
    return seconds
