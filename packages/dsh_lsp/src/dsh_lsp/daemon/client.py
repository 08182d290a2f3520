"""Asking a daemon. Each way, a message is a line of JSON."""

import json
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from dsh_lsp.daemon.address import Setup, Unavailable, attach, family_of, name_of, setup_for, sockets_folder
from dsh_lsp.kit.errors import LspError
from dsh_lsp.kit.terminal import StatusLine

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from typing import Any

HEARTBEAT_SECONDS = 0.5
"""A daemon that is at work says so this often."""
# After a silence its process is looked at. One that is at work, or that cannot be seen, is given longer.
_SILENCE_SECONDS, BUSY_SECONDS, _UNSEEN_SECONDS = 1.5, 20, 6


def _setup_in(words: Sequence[str]) -> Setup:
    """A quick reading of the common options."""
    values: dict[str, str] = {}
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        values[name] = value if equals else following
    return setup_for(values.get("--workspace"), values.get("--config"), "--no-project-config" not in values)


def ask_if_running(words: Sequence[str]) -> int | None:
    """The exit status, or None if the whole program must look at this. The daemon checks our reading of the words."""
    try:
        folder, name = sockets_folder(), name_of(_setup_in(words))
        with attach(folder, name) as channel:
            return ask(channel, words, os.path.join(folder, name))
    except BrokenPipeError:  # of standard output
        raise
    except (Unavailable, LspError, OSError):
        return None


def replies(channel: socket.socket, message: "dict[str, Any]", path: str) -> "Iterator[dict[str, Any]]":
    """They end early if the daemon dies, and with `TimeoutError` if it falls silent and is not merely busy."""
    channel.settimeout(_SILENCE_SECONDS)
    unread = bytearray()
    try:
        channel.sendall(json.dumps(message).encode() + b"\n")
        while data := _receive(channel, path):
            unread += data
            if b"\n" in data:
                *lines, unread = unread.split(b"\n")
                yield from map(json.loads, lines)
    except (ConnectionError, ValueError):
        return


def _receive(channel: socket.socket, path: str) -> bytes:
    silence = 0.0
    while True:
        try:
            return channel.recv(1 << 16)
        except TimeoutError:
            from dsh_lsp.daemon.processes import listening_at  # only a silence pays for it

            silence += _SILENCE_SECONDS
            running = listening_at(path)
            is_busy = running.is_at_work() if running else silence < _UNSEEN_SECONDS
            has_spoken = bool(select.select([channel], [], [], 0)[0])
            if not has_spoken and (not is_busy or silence > BUSY_SECONDS):
                raise


def end_frozen(path: str, asked_at: float) -> None:
    """End a frozen daemon, unless another caller has replaced it meanwhile."""
    from dsh_lsp.daemon.processes import listening_at

    running = listening_at(path)
    with suppress(OSError):
        if os.stat(path).st_mtime <= asked_at:
            os.unlink(path)
            if running:
                running.kill()


def ask(channel: socket.socket, words: Sequence[str], path: str) -> int | None:
    """Print the answer and return its status; None if this daemon gave none. Hanging up cancels the query."""
    message = {
        "words": list(words),
        "folder": os.getcwd(),
        "progress": sys.stderr.isatty(),
        "terminal": sys.stdout.isatty(),
    }
    if sys.platform == "win32":
        return None
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # respect nohup
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, lambda number, _: sys.exit(128 + number)) for number in numbers}
    asked_at = time.time()
    try:
        with StatusLine() as line:
            for reply in replies(channel, message, path):
                if "progress" in reply:
                    line.show(reply["progress"])
                elif "status" in reply:
                    line.wipe()
                    print(reply["err"], end="", file=sys.stderr)
                    print(reply["out"], end="", flush=True)
                    return int(reply["status"])
    except TimeoutError:
        end_frozen(path, asked_at)
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return None


class Sibling:
    """A daemon that differs from this process's own in its variables alone."""

    def __init__(self, name: str, pid: int, lacking: list[str], further: list[str]) -> None:
        self.name, self.pid = name, pid
        self.lacking, self.further = lacking, further
        """The variables of ours that it does not have alike, and those that only it has."""

    @property
    def can_stand_in(self) -> bool:
        """Agent programs give an MCP server fewer variables than a hook, and run a hook in a shell that sets `PATH`."""
        return set(self.lacking) <= {"PATH"}


def siblings(folder: str, setup: Setup, ending: str) -> list[Sibling]:
    """The most alike first. With the ending `.link`, only those that follow a session."""
    from dsh_lsp.daemon.environment import telling_variables

    family, found = family_of(setup), list[Sibling]()
    names = (name for name in os.listdir(folder) if name.startswith(family) and name.endswith(ending))
    for name in {os.path.basename(os.path.realpath(os.path.join(folder, name))) for name in names}:
        message = {"compare": telling_variables(*setup[:2])}
        with suppress(OSError), attach(folder, name) as channel:
            found += (Sibling(name, **reply) for reply in replies(channel, message, os.path.join(folder, name)))
    return sorted(found, key=lambda each: (len(each.lacking), len(each.further), each.name))
