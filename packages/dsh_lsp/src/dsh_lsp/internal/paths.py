"""Paths on every system: Windows has several drives, junctions, and many spellings of one name."""

import os
import stat
import sys


def relative(path: str, start: str | os.PathLike[str]) -> str:
    """With `/` between its parts. A path on another drive stays absolute."""
    try:
        name = os.path.relpath(path, start)
    except ValueError:
        name = path
    return name.replace(os.sep, "/")


def is_link_status(status: os.stat_result) -> bool:
    """Whether an `lstat` is that of a symlink, or of a junction, with which npm and pnpm link packages on Windows."""
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return True
    return stat.S_ISLNK(status.st_mode)


def is_link(path: str) -> bool:
    try:
        return is_link_status(os.lstat(path))
    except (OSError, ValueError):
        return False


def is_plain_folder(entry: os.DirEntry[str]) -> bool:
    """A folder, and no link to one."""
    if not entry.is_dir(follow_symlinks=False):
        return False
    return sys.platform != "win32" or not is_link_status(entry.stat(follow_symlinks=False))


def native_path(path: str) -> str:
    """A path that a server wrote, as we write it: on Windows, in the case that the disk has. Links stay."""
    path = os.path.normpath(path)
    if os.name != "nt":
        return path
    real = os.path.realpath(path)
    if os.path.normcase(real) == os.path.normcase(path):
        return real
    folder, name = os.path.split(path)
    return os.path.join(native_path(folder), name) if name else path


def changed_at(status: os.stat_result) -> int:
    """When a file last changed, in nanoseconds. On Windows, `st_ctime` is when it was made."""
    return max(status.st_ctime_ns, status.st_mtime_ns) if os.name == "nt" else status.st_ctime_ns
