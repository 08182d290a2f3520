"""Where a daemon listens: a Unix socket in a folder that only its user can enter."""

import hashlib
import os
import socket
import stat
import sys

from dsh_lsp.kit.workspace import find_workspace

Setup = tuple[str, str | None, bool]
"""The workspace, the file of `--config`, and whether the project's file is read."""
_NO_SOCKETS = "this system has no Unix sockets"


class Unavailable(Exception):
    """There can be no daemon here. The text says why."""


def setup_for(workspace: str | None, config: str | None, project_config: bool) -> Setup:
    path = None if config is None else os.path.abspath(os.path.expanduser(config))
    return str(find_workspace(workspace)), path, project_config


def name_of(setup: Setup) -> str:
    """All of one workspace begin alike."""
    return "-".join(hashlib.sha256(ascii(part).encode()).hexdigest()[:16] for part in (setup[0], setup[1:])) + ".sock"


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
            channel.connect(name)
    except OSError:
        channel.close()
        raise
    finally:
        os.fchdir(back)
        os.close(back)
    return channel
