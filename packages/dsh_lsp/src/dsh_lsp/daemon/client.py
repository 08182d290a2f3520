"""Asking a daemon. Each way, a message is a line of JSON."""

import json
import os
import signal
import socket
import sys
from collections.abc import Iterator, Sequence

from dsh_lsp.daemon.address import Unavailable, attach, name_of, private_folder, setup_for
from dsh_lsp.kit.errors import LspError
from dsh_lsp.kit.terminal import StatusLine

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from typing import Any

SILENCE_SECONDS = 30
"""A daemon that is at work says so more often than this."""


def ask_if_running(words: Sequence[str]) -> int | None:
    """The exit status, or None if the whole program must look at this. The daemon checks this reading of the words."""
    values: dict[str, str] = {}
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        values[name] = value if equals else following
    try:
        setup = setup_for(values.get("--workspace"), values.get("--config"), "--no-project-config" not in values)
        with attach(private_folder(), name_of(setup)) as channel:
            return ask(channel, words)
    except (Unavailable, LspError, ConnectionRefusedError, FileNotFoundError, PermissionError):
        return None


def replies(channel: socket.socket, message: "dict[str, Any]") -> "Iterator[dict[str, Any]]":
    """They end early if the daemon dies or falls silent."""
    channel.settimeout(SILENCE_SECONDS)
    try:
        channel.sendall(json.dumps(message).encode() + b"\n")
        with channel.makefile("rb") as lines:
            yield from map(json.loads, lines)
    except (OSError, ValueError):
        return


def ask(channel: socket.socket, words: Sequence[str]) -> int | None:
    """Print the answer and return its status; None if this daemon gave none. Hanging up cancels the query."""
    message = {
        "words": list(words),
        "folder": os.getcwd(),
        "environment": dict(os.environ),
        "installation": [sys.prefix, os.path.dirname(__file__)],
        "progress": sys.stderr.isatty(),
    }
    if sys.platform == "win32":
        return None
    hangup = [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)  # respect nohup
    numbers = [signal.SIGINT, signal.SIGTERM, *hangup]
    before = {number: signal.signal(number, lambda number, _: sys.exit(128 + number)) for number in numbers}
    try:
        with StatusLine() as line:
            for reply in replies(channel, message):
                if "progress" in reply:
                    line.show(reply["progress"])
                elif "status" in reply:
                    line.wipe()
                    print(reply["err"], end="", file=sys.stderr)
                    print(reply["out"], end="", flush=True)
                    return int(reply["status"])
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return None
