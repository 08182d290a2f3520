"""The daemons' processes, for what a socket cannot do: find, measure and end one that does not answer."""

import json
import os
from contextlib import suppress
from typing import NamedTuple

import psutil

from dsh_lsp.daemon.address import MODULE

# On macOS, psutil calls a process running while all its threads wait.
_AT_WORK = () if psutil.MACOS else (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
_STOPPED = (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)


class Running(NamedTuple):
    process: psutil.Process
    socket: str
    workspace: str
    config: str | None

    def with_servers(self) -> list[psutil.Process]:
        try:
            return [self.process, *self.process.children(recursive=True)]
        except psutil.Error:
            return []

    def resident_bytes(self) -> int:
        total = 0
        for process in self.with_servers():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        for process in self.with_servers():
            with suppress(psutil.Error):
                process.kill()  # psutil checks that the id has not passed to another process

    def is_at_work(self) -> bool:
        """Whether it uses a processor or the disk within a moment, as one that is only busy does."""
        try:
            if self.process.status() in _STOPPED:
                return False
            return self.process.status() in _AT_WORK or self.process.cpu_percent(interval=0.3) > 10
        except psutil.Error:
            return False


def running_in(folder: str) -> list[Running]:
    """The daemons that were started for a folder of sockets, the newest first."""
    found = []
    for process in psutil.process_iter(["cmdline", "create_time"]):
        words = process.info["cmdline"] or []
        if words[-3:-1] == ["-m", MODULE]:
            with suppress(ValueError, TypeError):
                _, socket, (workspace, config, _) = json.loads(words[-1])
                if os.path.dirname(socket) == folder:
                    found.append(Running(process, socket, workspace, config))
    return sorted(found, key=lambda each: -(each.process.info["create_time"] or 0))


def listening_at(socket: str) -> Running | None:
    """None if it cannot be seen from here, as from a sandbox with process ids of its own."""
    return next((each for each in running_in(os.path.dirname(socket)) if each.socket == socket), None)
