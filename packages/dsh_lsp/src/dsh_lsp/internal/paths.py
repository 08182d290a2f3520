"""Paths on every system: Windows has several drives, junctions, and many spellings of one name."""

import os
import stat
import sys
import unicodedata
from collections.abc import Callable, Collection

if sys.platform == "win32":
    import _winapi

_MAX_COPIED_BYTES = 1 << 20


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


def real_path(path: str | os.PathLike[str], *, strict: bool = False, known: str = "") -> str:
    """A file's one name: with no symlink in it, and spelt as the disk spells it. The folder `known` is spelt so."""
    return as_on_disk(os.path.realpath(path, strict=strict), known)


def as_on_disk(path: str, known: str = "") -> str:
    """For an absolute path. A Mac finds a name in any case and Unicode form, and `realpath` keeps what was written."""
    folder, name = os.path.split(path)
    return name_on_disk(as_on_disk(folder, known), name) if name and path != known else path


def name_on_disk(folder: str, name: str, names_in: Callable[[str], Collection[str]] = os.listdir) -> str:
    """The path of one entry of a folder. The folder is listed only if another spelling finds something too."""
    path = os.path.join(folder, name)
    others = {name.swapcase(), unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)} - {name}
    if not any(os.path.lexists(os.path.join(folder, each)) for each in others) or not os.path.lexists(path):
        return path
    try:
        names = names_in(folder)
    except OSError:
        return path
    if name in names:
        return path
    return next((os.path.join(folder, each) for each in names if _folded(each) == _folded(name)), path)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def changed_at(status: os.stat_result) -> int:
    """When a file last changed, in nanoseconds. On Windows, `st_ctime` is when it was made."""
    return max(status.st_ctime_ns, status.st_mtime_ns) if os.name == "nt" else status.st_ctime_ns


def private_folder(parent: str, name: str, *, create: bool) -> str:
    """A folder of this user's in one that all users share, or `OSError`."""
    if sys.platform == "win32":
        raise OSError("this system has no folders of that kind")
    folder = os.path.join(os.path.abspath(parent), f"{name}-{os.getuid()}")
    if create and not os.path.lexists(folder):
        os.makedirs(folder, 0o700, exist_ok=True)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise OSError(f"{folder} is not a folder that you own and that only you can enter")
    return folder


def link(target: str, name: str) -> None:
    """On Windows a symlink takes a privilege. So there a folder gets a junction, and a file a second name.

    That fails between two drives, where only a small file is copied.
    """
    if sys.platform != "win32":
        os.symlink(target, name)
    elif os.path.isdir(target):
        _winapi.CreateJunction(target, name)
    elif os.path.isfile(target):
        try:
            os.link(target, name)
        except OSError:
            if os.path.getsize(target) < _MAX_COPIED_BYTES and not os.path.lexists(name):
                import shutil  # the daemon's client has no need of it

                shutil.copyfile(target, name)
