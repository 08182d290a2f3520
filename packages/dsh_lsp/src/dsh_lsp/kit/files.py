"""Reading a file that may be anything: a FIFO, a device, or far too large."""

import errno
import os
import stat
import sys
from collections.abc import Collection
from contextlib import suppress
from os import PathLike

_FOLDER = "it is a folder, not a regular file"
# Without O_NONBLOCK, opening a FIFO waits for a writer.
_READING = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_FEW_FILES, _FEW_BYTES = 8, 128 << 10


def read_bytes(path: str | PathLike[str], limit: int) -> bytes:
    """The bytes of a regular file of at most `limit` bytes. Otherwise `OSError`, its `strerror` the cause."""
    if os.name == "nt" and os.path.isdir(path):  # there it cannot be opened, and the cause reads "access denied"
        raise OSError(errno.EISDIR, _FOLDER)
    descriptor = os.open(path, _READING)
    try:
        status = os.fstat(descriptor)
        if stat.S_ISDIR(status.st_mode):
            raise OSError(errno.EISDIR, _FOLDER)
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "it is not a regular file")
        if status.st_size > limit:
            raise OSError(errno.EFBIG, f"it is too large: {status.st_size} bytes, over the limit of {limit}")
        data = os.read(descriptor, status.st_size + 1)
        if len(data) == status.st_size:
            return data
        with open(descriptor, "rb", buffering=0, closefd=False) as file:  # it has grown, or does not know its size
            return data + file.readall()
    finally:
        os.close(descriptor)


def peek(path: str | PathLike[str], limit: int = 64 << 20) -> str | None:
    """A file's text as far as it can be decoded, without a byte order mark; None if it cannot be read."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig", "replace")
    except OSError:
        return None


def are_large(paths: Collection[str]) -> bool:
    """Whether going through these files would hold an event loop up."""
    try:
        return len(paths) > _FEW_FILES or sum(map(os.path.getsize, paths)) > _FEW_BYTES
    except OSError:
        return True


def refuse_if_read_only(path: str | PathLike[str]) -> None:
    """Replacing a file takes only the right to its folder, and root has every right. So its own mode is asked."""
    with suppress(FileNotFoundError):
        if not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise OSError(errno.EACCES, "it is read-only")


def replace_text(path: str | PathLike[str], text: str) -> None:
    """Write a file in one step, through a symlink if it is one. It keeps its owner and mode, and its folder is made."""
    target = os.path.realpath(path)
    refuse_if_read_only(target)
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name}.{os.urandom(6).hex()}")  # two threads may write it at once
    os.makedirs(folder, exist_ok=True)
    content = text.encode(errors="backslashreplace")
    try:
        with open(draft, "xb") as file:
            can_stand_in = _made_alike(draft, target)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if can_stand_in:
            os.replace(draft, target)
        else:  # the draft has shown that there is room
            os.unlink(draft)
            with open(target, "wb") as file:
                file.write(content)
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _made_alike(draft: str, target: str) -> bool:
    """False if the target has a second name, or an owner that we cannot give to a file."""
    import shutil  # the daemon's client has no need of it

    try:
        status = os.stat(target)
        shutil.copymode(target, draft)
    except FileNotFoundError:
        return True
    own = os.stat(draft)
    if sys.platform != "win32" and (own.st_uid, own.st_gid) != (status.st_uid, status.st_gid):
        try:
            os.chown(draft, status.st_uid, status.st_gid)
        except OSError:
            return False
    return status.st_nlink <= 1
