"""Where a daemon listens: a Unix socket in a folder that only its user can enter."""

import hashlib
import os
import socket
import sys
import threading

from dsh_lsp.daemon.circumstances import circumstances
from dsh_lsp.internal.paths import private_folder
from dsh_lsp.kit.workspace import find_workspace

Setup = tuple[str, str | None, bool]
"""The workspace, the file of `--config`, and whether the project's file is read."""
MODULE = "dsh_lsp.cli.background"
_CONNECT_SECONDS = 2
_ENTERING = threading.Lock()  # all threads share the current folder
LOG = "daemon.log"
_NO_SOCKETS = "this system has no Unix sockets"


class Unavailable(Exception):
    """There can be no daemon here. The text says why."""


def setup_for(workspace: str | None, config: str | None, project_config: bool) -> Setup:
    path = None if config is None else os.path.abspath(os.path.expanduser(config))
    return str(find_workspace(workspace)), path, project_config


def name_of(setup: Setup) -> str:
    """The socket of the daemon that would answer as this very process would."""
    from dsh_lsp.daemon.environment import telling_variables

    return f"{family_of(setup)}-{_digest(sorted(telling_variables(*setup[:2]).items()))}.sock"


def family_of(setup: Setup) -> str:
    """What the names of those begin with that differ from it only in their variables."""
    return f"{prefix_of(setup[0])}-{_digest((setup[1:], circumstances(setup[0])))}"


def link_of(setup: Setup, session: str) -> str:
    """The symlink to the socket of the daemon that follows an agent's session."""
    return f"{family_of(setup)}-{_digest(session)}.link"


def prefix_of(workspace: str) -> str:
    """What the names of all of a workspace's sockets begin with."""
    return _digest(workspace)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def sockets_folder(*, create: bool = False) -> str:
    """Some agent programs keep `XDG_RUNTIME_DIR` from an MCP server, so its usual value is tried too."""
    if sys.platform == "win32":
        raise Unavailable(_NO_SOCKETS)
    runtime = os.environ.get("XDG_RUNTIME_DIR", f"/run/user/{os.getuid()}")
    base = runtime if os.path.isabs(runtime) and os.path.isdir(runtime) else os.environ.get("TMPDIR") or "/tmp"
    try:
        return private_folder(base, "dsh-lsp", create=create)
    except OSError as error:
        raise Unavailable(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from None


def attach(folder: str, name: str, *, listen: bool = False) -> socket.socket:
    """Connect or listen, or raise `OSError`. A socket's path may have some 100 bytes, so it is named from within."""
    if sys.platform == "win32":
        raise Unavailable(_NO_SOCKETS)
    channel, back = socket.socket(socket.AF_UNIX), None
    try:
        _ENTERING.acquire()
        back = os.open(".", getattr(os, "O_PATH", os.O_RDONLY))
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
        if back is not None:
            os.fchdir(back)
            os.close(back)
        _ENTERING.release()
    return channel
