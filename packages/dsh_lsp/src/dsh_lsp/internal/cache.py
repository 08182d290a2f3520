"""Our cache folder. It holds an area for each purpose and workspace, which only the user can enter."""

import errno
import hashlib
import json
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.paths import private_folder

if sys.platform != "win32":
    import fcntl

DAY = 24 * 3600
MARK = ".used"
"""Each area has this file. Its time is that of the last use, and whoever has the area open holds a lock on it."""
REMOVED = "removed"
"""The purpose of an area that is being deleted."""
_LIFE = ".life"
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"  # of the Cache Directory Tagging Specification
TOP_FILES = {".gitignore": "*\n", "CACHEDIR.TAG": _TAG}
"""The folder may lie in a workspace, as in a home folder."""
_TRIES = 3


class Life(NamedTuple):
    """For how long an area stays after its last use."""

    seconds: float
    of_each_file: bool = False
    """Whether a file of it also goes by itself, that long after its own time."""


_USUAL_LIFE = Life(30 * DAY)


def cache_folder() -> Path:
    if named := os.environ.get("DSH_LSP_CACHE_DIR"):
        return _own_part(Path(os.path.realpath(os.path.expanduser(named))))
    from platformdirs import user_cache_dir  # the daemon's client has no need of it

    usual = Path(os.path.realpath(user_cache_dir("dsh-lsp", appauthor=False)))
    if sys.platform == "win32" or os.access(next(filter(Path.exists, (usual, *usual.parents))), os.W_OK):
        return _own_part(usual)
    with suppress(OSError):  # a sandbox that forbids the home folder mostly leaves the temporary one
        return Path(private_folder(os.environ.get("TMPDIR") or "/tmp", "dsh-lsp-cache", create=True)).resolve()
    return usual


def _own_part(folder: Path) -> Path:
    """Several users may name one folder, as root does under `sudo -E`. Each but its owner has a part of it."""
    if sys.platform != "win32":
        with suppress(OSError):
            if folder.stat().st_uid != os.getuid():
                return folder / f"dsh-lsp-{os.getuid()}"
    return folder


def area_name(purpose: str, key: str | PathLike[str] = "") -> str:
    """No plain word, which may be the name of a folder of the user's."""
    return f"{purpose}-{hashlib.sha256(os.fsencode(key)).hexdigest()[:16]}"


class Area:
    """A folder of the cache, which is not removed while it is open. Opening it may raise `OSError`."""

    def __init__(self, purpose: str, key: str | PathLike[str] = "", life: Life = _USUAL_LIFE) -> None:
        self.path, self._life = cache_folder() / area_name(purpose, key), life
        if (self.path / MARK).exists() and not (self.path / _LIFE).exists():
            remove_unless_open(self.path)
        self._mark = self._open()

    @property
    def is_deleted(self) -> bool:
        """As by the user, whom no lock holds back."""
        return not (self.path / MARK).exists()

    def renew(self) -> None:
        """Count it as used now. If the cache was deleted meanwhile, it is made again."""
        earlier, self._mark = self._mark, self._open()
        os.close(earlier)

    def close(self) -> None:
        os.close(self._mark)

    def _open(self) -> int:
        """Until the lock is held, another process may remove the area."""
        for _ in range(_TRIES):
            with suppress(FileNotFoundError):
                self._make()
                return _held(self.path / MARK)
        raise OSError(errno.ENOENT, "it cannot be made", str(self.path))

    def _make(self) -> None:
        top = self.path.parent
        top.mkdir(0o700, parents=True, exist_ok=True)
        _refuse_another_s(top)
        for name, text in TOP_FILES.items():
            _create(top / name, text)
        self.path.mkdir(0o700, exist_ok=True)
        _refuse_another_s(self.path)
        make_private(self.path)
        if not (self.path / MARK).exists():
            _create(self.path / _LIFE, json.dumps(self._life))


@contextmanager
def draft_folder() -> Iterator[Path]:
    """For what is moved into an area once it is whole. If this process is killed, the next one clears it."""
    area = Area("draft", os.urandom(8).hex(), Life(0))
    try:
        yield area.path
    finally:
        area.close()
        remove_unless_open(area.path)


def life_of(area: Path) -> Life:
    """An area that does not say was made by an earlier release, which copied too much. Its time is over."""
    try:
        return Life(*json.loads((area / _LIFE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return Life(0)


def areas_of(purpose: str) -> list[Path]:
    return [mark.parent for mark in cache_folder().glob(f"{purpose}-*/{MARK}")]


def make_private(folder: Path) -> None:
    with suppress(OSError):  # a file system may have no modes
        if sys.platform != "win32" and folder.stat().st_mode & 0o077:
            folder.chmod(0o700)


def is_own_folder(path: Path) -> bool:
    """This user's, and no link."""
    try:
        status = path.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and (sys.platform == "win32" or status.st_uid == os.getuid())


def move_unless_open(area: Path, target: Path) -> bool:
    """Windows refuses to remove a file that is open."""
    try:
        if sys.platform == "win32":
            (area / MARK).unlink()
            moved = area
            try:
                moved = area.rename(target)
            finally:
                (moved / MARK).touch()
        else:
            with open(area / MARK, "rb") as mark:
                fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
                area.rename(target)
    except OSError:
        return False
    return True


def remove_unless_open(area: Path) -> bool:
    """It is renamed first, so that nobody opens half of it."""
    doomed = area.with_name(area_name(f"{REMOVED}-area", os.urandom(8).hex()))
    if not move_unless_open(area, doomed):
        return False
    shutil.rmtree(doomed, ignore_errors=True)
    return True


def _refuse_another_s(folder: Path) -> None:
    folder.lstat()  # one that is gone is made again
    if not is_own_folder(folder):
        raise OSError(errno.EACCES, "it is not a folder of yours; set DSH_LSP_CACHE_DIR to one", str(folder))


def _create(path: Path, text: str) -> None:
    """A file that is there stays as it is."""
    with suppress(FileExistsError), open(path, "x") as file:
        file.write(text)


def _held(mark: Path) -> int:
    descriptor = os.open(mark, os.O_CREAT | os.O_RDWR, 0o600)
    try:
        if sys.platform != "win32":
            with suppress(OSError):  # a file system with no locks
                fcntl.flock(descriptor, fcntl.LOCK_SH)
            if not os.path.samestat(os.fstat(descriptor), mark.stat()):
                raise FileNotFoundError(mark)
        os.utime(mark)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
