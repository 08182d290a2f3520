"""What a daemon takes over from the command that starts it, beside its variables. One that differs gets its own."""

import os
import re
import sys
from contextlib import suppress

from dsh_lsp.kit.files import peek

# What is mounted here comes and goes with containers and log-ins, and holds no source.
_MACHINERY = re.compile(r"/(proc|sys|dev|run|snap|var/lib)(/|$)")
_RIGHTS = ("CapEff:", "NoNewPrivs:", "Seccomp:")
_MAX_TRIED = 200


def circumstances(workspace: str) -> object:
    return (
        sys.prefix,
        os.path.dirname(__file__),
        _mounts(workspace),
        _rights(),
        _seatbelt(workspace),
        _refused(workspace),
    )


def _mounts(workspace: str) -> object:
    """What is mounted where, on Linux. Two runs of one sandbox have the same, though their namespaces differ.

    Callers in the machine's own namespace share one view, whatever disk is plugged in. So there it is named by its
    root's id, and only the mounts on the way to the workspace or within it count.
    """
    own = _mount_table("self")
    root = [each[0] for each in own if each[4] == "/"]
    is_the_machine_s = bool(root) and root == [each[0] for each in _mount_table("1") if each[4] == "/"]
    mounts = []
    for _, _, device, source, point, options in own:
        is_near = workspace.startswith(point) or point.startswith(workspace)
        if is_near or not (is_the_machine_s or _MACHINERY.match(point)):
            mounts.append([point, device, source, options])
    return root if is_the_machine_s else None, sorted(mounts)


def _mount_table(process: str) -> list[list[str]]:
    """For each mount: its id, its parent's, its device, its source, its mount point and its options."""
    return [line.split(" ")[:6] for line in (peek(f"/proc/{process}/mountinfo") or "").split("\n") if line]


def _rights() -> object:
    """Landlock, seccomp, AppArmor and SELinux each leave a mark here."""
    marks = [line for line in (peek("/proc/self/status") or "").splitlines() if line.startswith(_RIGHTS)]
    groups: list[int] = []
    if sys.platform != "win32":
        groups = [os.getegid(), *sorted(os.getgroups())]
    return marks, groups, peek("/proc/self/attr/current")


def _seatbelt(workspace: str) -> object:
    """Whether macOS has this process in a sandbox, and if so, where that lets it write."""
    if sys.platform == "darwin":
        import ctypes  # only there

        if ctypes.CDLL(None).sandbox_check(os.getpid(), None, 0):
            return [os.access(each, os.W_OK) for each in (workspace, os.path.expanduser("~"), "/tmp")]
    return None


def _refused(workspace: str) -> list[str]:
    """The workspace's top folders that this process may not list, whatever kind of sandbox forbids it."""
    refused = []
    with suppress(OSError), os.scandir(workspace) as entries:
        for folder in sorted(entry.path for entry in entries if entry.is_dir())[:_MAX_TRIED]:
            try:
                os.scandir(folder).close()
            except OSError:
                refused.append(folder)
    return refused
