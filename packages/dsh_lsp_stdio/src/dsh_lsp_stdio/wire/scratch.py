"""A temporary folder that does not outlast its owner for long, even if that is killed.

The owner holds a lock on a file in it. The system frees the lock when a process dies, and whoever next makes such a
folder clears those whose lock is free.
"""

import os
import shutil
import sys
import tempfile
from contextlib import suppress

from dsh_lsp.internal.paths import real_path

if sys.platform != "win32":
    import fcntl

_PREFIX, _LOCK = "dsh-lsp-data-", ".owner"


class Scratch:
    def __init__(self) -> None:
        _clear_abandoned(tempfile.gettempdir())
        self.path = tempfile.mkdtemp(prefix=_PREFIX)
        lock = os.path.join(self.path, _LOCK)
        if sys.platform == "win32":  # an open file cannot be removed
            self._lock = os.open(lock, os.O_CREAT | os.O_WRONLY)
        else:  # it gets its name only once it is locked
            self._lock, draft = tempfile.mkstemp(dir=self.path)
            with suppress(OSError):  # a file system with no locks: the folder is then never taken for abandoned
                fcntl.flock(self._lock, fcntl.LOCK_EX)
                os.rename(draft, lock)

    def close(self) -> None:
        os.close(self._lock)
        _remove(self.path)


def is_in_scratch(path: str) -> bool:
    """Whether a file lies in such a folder, and is not just linked from one."""
    return f"{os.sep}{_PREFIX}" in real_path(path)


def _clear_abandoned(parent: str) -> None:
    with suppress(OSError):
        for name in os.listdir(parent):
            if name.startswith(_PREFIX) and _is_abandoned(os.path.join(parent, name)):
                _remove(os.path.join(parent, name))


def _is_abandoned(folder: str) -> bool:
    lock = os.path.join(folder, _LOCK)
    try:
        if sys.platform == "win32":
            os.unlink(lock)
        elif os.path.islink(folder) or os.stat(folder).st_uid != os.getuid():
            return False
        else:
            with open(lock, "rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    except OSError:
        return False


def _remove(folder: str) -> None:
    """A dying server may still hold or write a file. What is left is marked again, for the next owner to clear."""
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        os.close(os.open(os.path.join(folder, _LOCK), os.O_CREAT | os.O_WRONLY))
