"""Our cache folder. It holds an area for each purpose and workspace, and the least used go when it is too large."""

import hashlib
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from os import PathLike
from pathlib import Path

from dsh_lsp.internal.paths import private_folder

if sys.platform != "win32":
    import fcntl

MAX_BYTES = 10 << 30
_MARK, _PRUNED = ".used", ".pruned"
_PRUNING_SECONDS = 600
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n"  # of the Cache Directory Tagging Specification


def cache_folder() -> Path:
    if named := os.environ.get("DSH_LSP_CACHE_DIR"):
        return Path(os.path.realpath(os.path.expanduser(named)))
    from platformdirs import user_cache_dir  # few commands need it

    usual = Path(os.path.realpath(user_cache_dir("dsh-lsp", appauthor=False)))
    if sys.platform == "win32" or os.access(next(filter(Path.exists, (usual, *usual.parents))), os.W_OK):
        return usual
    with suppress(OSError):  # a sandbox that forbids the home folder mostly leaves the temporary one
        return Path(private_folder(os.environ.get("TMPDIR") or "/tmp", "dsh-lsp-cache", create=True)).resolve()
    return usual


class Area:
    """A folder of the cache, which is not removed while it is open. Opening it may raise `OSError`."""

    def __init__(self, purpose: str, workspace: str | PathLike[str] = "") -> None:
        top = cache_folder()
        top.mkdir(0o700, parents=True, exist_ok=True)
        if not (top / "CACHEDIR.TAG").exists():  # the folder may lie in a workspace, as in a home folder
            (top / ".gitignore").write_text("*\n")
            (top / "CACHEDIR.TAG").write_text(_TAG)
        key = f"-{hashlib.sha256(os.fsencode(workspace)).hexdigest()[:16]}" if workspace else ""
        self.path = top / f"{purpose}{key}"
        self.path.mkdir(exist_ok=True)
        self._mark = os.open(self.path / _MARK, os.O_CREAT | os.O_RDWR, 0o600)
        if sys.platform != "win32":
            with suppress(OSError):  # a file system with no locks
                fcntl.flock(self._mark, fcntl.LOCK_SH)
        os.utime(self.path / _MARK)
        if time.time() - _time_of(top / _PRUNED) > _PRUNING_SECONDS:
            (top / _PRUNED).touch()
            threading.Thread(target=prune, args=[top], name="dsh-lsp cache").start()

    def close(self) -> None:
        os.close(self._mark)


def size_of(folder: str | PathLike[str]) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def prune(top: Path, limit: int = MAX_BYTES) -> None:
    """Remove the areas that were used least recently, until the rest fit. What has no mark is not ours."""
    areas = sorted((mark.parent for mark in top.glob(f"*/{_MARK}")), key=lambda area: _time_of(area / _MARK))
    sizes = {area: size_of(area) for area in areas}
    total = sum(sizes.values())
    for area in areas:
        if total > limit and remove_unless_open(area):
            total -= sizes[area]


def remove_unused(purpose: str, seconds: float) -> None:
    for area in cache_folder().glob(f"{purpose}-*"):
        if time.time() - _time_of(area / _MARK) > seconds and (area / _MARK).exists():
            remove_unless_open(area)


def _time_of(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def remove_unless_open(area: Path) -> bool:
    """It is renamed first, so that nobody opens half of it. Windows refuses to remove a file that is open."""
    doomed = area.with_name(f"removed-{area.name}")
    try:
        if sys.platform == "win32":
            (area / _MARK).unlink()
            try:
                area.rename(doomed)
            except OSError:
                (area / _MARK).touch()  # it is still ours to remove later
                raise
        else:
            with open(area / _MARK, "rb") as mark:
                fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
                area.rename(doomed)
    except OSError:
        return False
    shutil.rmtree(doomed, ignore_errors=True)
    return True
