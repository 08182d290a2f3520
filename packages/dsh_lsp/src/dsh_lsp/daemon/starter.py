"""Starting a daemon where there is none."""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from dsh_lsp.daemon.address import LOG, MODULE, Setup, Unavailable, attach, name_of, prefix_of, sockets_folder
from dsh_lsp.daemon.client import ask, siblings
from dsh_lsp.daemon.environment import daemon_variables
from dsh_lsp.kit.text import printable

_TRIES = 3
MAX_SETUPS = 4
"""How many daemons one workspace may have."""


def ask_or_start(setup: Setup, words: Sequence[str]) -> int | None:
    """The exit status, or None if the command must run alone. A daemon may retire or die as it is asked."""
    try:
        folder = sockets_folder(create=True)
        if not os.path.exists(os.path.join(folder, name_of(setup))):
            _warn_of_a_second(folder, setup)
        for _ in range(_TRIES):
            name = name_of(setup)
            with connected(folder, name, setup) as channel:
                if (status := ask(channel, words, os.path.join(folder, name))) is not None:
                    return status
        cause = "it gave no answer"
    except BrokenPipeError:  # of standard output
        raise
    except (Unavailable, OSError) as error:
        cause = str(error)
    print(printable(f"warning: running without the daemon: {cause}"), file=sys.stderr)
    return None


def _warn_of_a_second(folder: str, setup: Setup) -> None:
    others = [each for each in siblings(folder, setup, ".sock") if each.lacking or each.further]
    if others:
        names = ", ".join([*others[0].lacking, *others[0].further][:5])
        cause = f"that of pid {others[0].pid} has other variables ({names}); `dsh-lsp daemon stop` ends both"
        print(printable(f"warning: starting another daemon for this workspace, as {cause}"), file=sys.stderr)


def connected(folder: str, name: str, setup: Setup) -> socket.socket:
    """The socket listens before its process exists, so nobody has to wait for that to start."""
    if sys.platform == "win32":
        raise Unavailable("this system has no file locks")
    import fcntl

    with open(os.path.join(folder, "start.lock"), "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with suppress(OSError):
            return attach(folder, name)
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(folder, name))
        _make_room(folder, setup[0])
        with attach(folder, name, listen=True) as listener, open(os.path.join(folder, LOG), "ab") as log:
            channel = attach(folder, name)  # first, as a sandbox may forbid it
            arguments = json.dumps([listener.fileno(), os.path.join(folder, name), setup])
            nowhere = subprocess.DEVNULL
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", MODULE, arguments],
                stdin=nowhere,
                stdout=nowhere,
                stderr=log,
                env=daemon_variables(*setup[:2]),
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
            process.returncode = 0  # it is not waited for
            return channel


def _make_room(folder: str, workspace: str) -> None:
    """Remove the sockets of dead daemons, and of the workspace's least used. A daemon ends when its socket is gone."""
    last_used = {}
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        if name.endswith(".link") and not os.path.exists(path):
            with suppress(OSError):
                os.unlink(path)
        elif name.endswith(".sock"):
            with suppress(OSError):
                try:
                    attach(folder, name).close()
                except ConnectionRefusedError:
                    os.unlink(path)
                if name.startswith(prefix_of(workspace)):
                    last_used[path] = os.stat(path).st_mtime_ns
    for path in sorted(last_used, key=last_used.__getitem__, reverse=True)[MAX_SETUPS - 1 :]:
        with suppress(OSError):
            os.unlink(path)
