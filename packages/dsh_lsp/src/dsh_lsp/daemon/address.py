"""Where a daemon listens: a Unix socket in a folder that only its user can enter."""

import hashlib
import os
import socket
import stat
import sys

from dsh_lsp.daemon.circumstances import circumstances
from dsh_lsp.kit.workspace import find_workspace

Setup = tuple[str, str | None, bool]
"""The workspace, the file of `--config`, and whether the project's file is read."""
MODULE = "dsh_lsp.cli.background"
_CONNECT_SECONDS = 2
LOG = "daemon.log"
_NO_SOCKETS = "this system has no Unix sockets"


class Unavailable(Exception):
    """There can be no daemon here. The text says why."""


def setup_for(workspace: str | None, config: str | None, project_config: bool) -> Setup:
    path = None if config is None else os.path.abspath(os.path.expanduser(config))
    return str(find_workspace(workspace)), path, project_config


def name_of(setup: Setup) -> str:
    """The socket of the daemon that would answer as this very process would."""
    return f"{prefix_of(setup[0])}-{_digest((setup[1:], circumstances(*setup[:2])))}.sock"


def prefix_of(workspace: str) -> str:
    """What the names of all of a workspace's sockets begin with."""
    return _digest(workspace)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def private_folder(*, create: bool = False) -> str:
    if sys.platform == "win32":
        raise Unavailable(_NO_SOCKETS)
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    base = runtime if os.path.isabs(runtime) and os.path.isdir(runtime) else os.environ.get("TMPDIR") or "/tmp"
    folder = os.path.join(os.path.abspath(base), f"dsh-lsp-{os.getuid()}")
    try:
        if create and not os.path.lexists(folder):
            os.makedirs(folder, 0o700, exist_ok=True)
        status = os.lstat(folder)
    except OSError as error:
        raise Unavailable(f"{folder}: {error.strerror}") from None
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise Unavailable(f"{folder} is not a folder that you own and that only you can enter")
    return folder


def attach(folder: str, name: str, *, listen: bool = False) -> socket.socket:
    """Connect or listen, or raise `OSError`. A socket's path may have some 100 bytes, so it is named from within."""
    if sys.platform == "win32":
        raise Unavailable(_NO_SOCKETS)
    channel, back = socket.socket(socket.AF_UNIX), os.open(".", getattr(os, "O_PATH", os.O_RDONLY))
    try:
        os.chdir(folder)
        if listen:
            channel.bind(name)
            channel.listen(socket.SOMAXCONN)
        else:
            channel.settimeout(_CONNECT_SECONDS)  # the queue of a frozen daemon may be full
            channel.connect(name)
    except OSError:
        channel.close()
        raise
    finally:
        os.fchdir(back)
        os.close(back)
    return channel
