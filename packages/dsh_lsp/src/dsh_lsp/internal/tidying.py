"""Keeping the cache within its limits of age and size. What has no mark is not ours, and stays."""

import asyncio
import os
import re
import shutil
import threading
import time
from contextlib import suppress
from os import PathLike
from pathlib import Path

from dsh_lsp.internal.cache import (
    MARK,
    REMOVED,
    TOP_FILES,
    cache_folder,
    is_own_folder,
    life_of,
    make_private,
    remove_unless_open,
)

MAX_BYTES = 10 << 30
_PRUNED = ".pruned"
_EVERY_SECONDS = 600
_HALF_DELETED = re.compile(rf"{REMOVED}-[\w-]+-[0-9a-f]{{16}}")


class Tidying:
    """It tidies at once and then every few minutes, in a thread that a process finishes before it ends."""

    def __init__(self) -> None:
        self._begin()

    def close(self) -> None:
        self._next.cancel()

    def _begin(self) -> None:
        self._next = asyncio.get_running_loop().call_later(_EVERY_SECONDS, self._begin)
        with suppress(OSError, RuntimeError):  # there is no such folder, or no thread to be had
            if is_own_folder(top := cache_folder()):
                threading.Thread(target=tidy, args=[top], name="dsh-lsp cache").start()


def tidy(top: Path) -> None:
    """Looking at each area is cheap. Looking at each file is done only now and then, by whichever process comes."""
    with suppress(OSError):
        entries = set(top.iterdir())
        half_deleted = {each for each in entries if _HALF_DELETED.fullmatch(each.name) and is_own_folder(each)}
        areas = set(_areas_in(top)) - half_deleted
        if all(each.name in (*TOP_FILES, _PRUNED) for each in entries - areas - half_deleted):
            make_private(top)  # unless it is a folder that the user also keeps other things in
        for folder in half_deleted:
            shutil.rmtree(folder, ignore_errors=True)
        for area in areas:
            life = life_of(area)
            is_over = life.seconds == 0 or _age_of(area / MARK) > life.seconds
            if is_over and not remove_unless_open(area):
                make_private(area)
        if areas and _age_of(top / _PRUNED) > _EVERY_SECONDS:
            (top / _PRUNED).touch()
            prune(top)


def prune(top: Path, limit: int = MAX_BYTES) -> None:
    """Remove the files whose time is over, and then the areas that were used least recently, until the rest fit."""
    areas = sorted(_areas_in(top), key=lambda area: _age_of(area / MARK), reverse=True)
    for area in areas:
        if (life := life_of(area)).of_each_file:
            for file in area.glob("[!.]*"):
                with suppress(OSError):
                    if _age_of(file) > life.seconds:
                        file.unlink()
    sizes = {area: size_of(area) for area in areas}
    total = sum(sizes.values())
    for area in areas:
        if total > limit and remove_unless_open(area):
            total -= sizes[area]


def size_of(folder: str | PathLike[str]) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _areas_in(top: Path) -> list[Path]:
    return [mark.parent for mark in top.glob(f"*/{MARK}") if is_own_folder(mark.parent)]


def _age_of(path: Path) -> float:
    """In seconds. What is not there is as old as can be."""
    try:
        return time.time() - path.stat().st_mtime
    except OSError:
        return time.time()
