"""Starting a daemon where there is none."""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from dsh_lsp.daemon.address import Setup, Unavailable, attach, name_of, private_folder
from dsh_lsp.daemon.client import ask
from dsh_lsp.kit.text import printable

_TRIES = 3


def ask_or_start(setup: Setup, words: Sequence[str]) -> int | None:
    """The exit status, or None if the command must run alone. A daemon may retire or die as it is asked."""
    try:
        folder = private_folder(create=True)
        for _ in range(_TRIES):
            with _connected(folder, setup) as channel:
                if (status := ask(channel, words)) is not None:
                    return status
        cause = "it gave no answer"
    except BrokenPipeError:  # of standard output
        raise
    except (Unavailable, OSError) as error:
        cause = str(error)
    print(printable(f"warning: running without the daemon: {cause}"), file=sys.stderr)
    return None


def _connected(folder: str, setup: Setup) -> socket.socket:
    """The socket listens before its process exists, so nobody has to wait for that to start."""
    if sys.platform == "win32":
        raise Unavailable("this system has no file locks")
    import fcntl

    name = name_of(setup)
    with open(os.path.join(folder, "start.lock"), "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with suppress(OSError):
            return attach(folder, name)
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(folder, name))
        with attach(folder, name, listen=True) as listener:
            arguments = json.dumps([listener.fileno(), os.path.join(folder, name), setup])
            nowhere = subprocess.DEVNULL
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "dsh_lsp.cli.background", arguments],
                stdin=nowhere,
                stdout=nowhere,
                stderr=nowhere,
                pass_fds=[listener.fileno()],
                start_new_session=True,
            )
            process.returncode = 0  # it is not waited for
            return attach(folder, name)
