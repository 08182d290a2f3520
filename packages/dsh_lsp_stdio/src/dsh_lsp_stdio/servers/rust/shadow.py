"""A throw-away copy of an export, in which Cargo runs the project's build scripts and macros.

They may write beside the sources, and through a link of the export that would reach the user's own file. So in the
shadow, what the links lead to is copied too. It is deleted when Cargo ends. A file of secrets never reaches the disk.
"""

import asyncio
import os
import shutil
import sys
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from itertools import islice
from pathlib import Path

from dsh_lsp.disk import PACKAGE_FOLDERS
from dsh_lsp.internal.cache import draft_folder
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.paths import is_link, link
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.workspace import is_inside

_MAX_FILES, _MAX_BYTES = 2000, 64 << 20
"""Of a linked folder, and of all that links lead to. What is past them stays a link: the largest first."""
_MAX_SECRETS, _MAX_SECRET_BYTES = 64, 1 << 20


@asynccontextmanager
async def shadow_of(export: Export) -> AsyncIterator[str]:
    """The folder that stands for `export.copy`. It may raise `OSError`."""
    held, loop = ExitStack(), asyncio.get_running_loop()
    thread = ThreadPoolExecutor(1)  # making goes on after a cancellation, and clearing must come after it
    try:
        yield await loop.run_in_executor(thread, _make, export, held)
    finally:
        cleared = loop.run_in_executor(thread, held.close)
        thread.shutdown(wait=False)
        await asyncio.shield(cleared)


def _make(export: Export, held: ExitStack) -> str:
    tree = held.enter_context(draft_folder()) / "tree"
    secrets = [(path, copy) for path, copy in _write(export, tree) if _is_a_small_secret(path, export)]
    for path, copy in secrets[:_MAX_SECRETS]:
        with suppress(OSError):
            _lead_into_memory(path, copy, held)
    return str(tree / os.path.basename(export.copy))


def _write(export: Export, tree: Path) -> list[tuple[str, str]]:
    """Return what is still a link. The files keep their times, so that Cargo goes on where a run was cut off."""
    links: list[tuple[str, str]] = []
    _copy(os.path.dirname(export.copy), str(tree), links)
    sizes = {path: _size_behind(path, export) for path, _ in links}
    room = min(_MAX_BYTES, shutil.disk_usage(tree).free // 4)
    kept: list[tuple[str, str]] = []
    for path, copy in sorted(links, key=lambda each: sizes[each[0]] or 0):
        size = sizes[path]
        if size is not None and (room := room - size) >= 0:
            _copy(os.path.realpath(path), copy, kept)
        else:
            kept.append((path, copy))
    for path, copy in kept:
        with suppress(FileExistsError):
            link(_way_from(path, export), copy)
    return kept


def _is_a_small_secret(path: str, export: Export) -> bool:
    if not holds_secrets(path) or not is_inside(os.path.realpath(path), export.origin):
        return False
    return os.path.isfile(path) and os.path.getsize(path) <= _MAX_SECRET_BYTES


def _lead_into_memory(path: str, copy: str, held: ExitStack) -> None:
    """Linux has files that lie in memory alone, and end with their process. Elsewhere the link stays as it is."""
    if sys.platform != "linux" or not hasattr(os, "memfd_create"):
        return
    descriptor = os.memfd_create("secret")
    held.callback(os.close, descriptor)
    name, status = f"/proc/{os.getpid()}/fd/{descriptor}", os.stat(path)
    shutil.copyfile(path, name)
    os.utime(descriptor, ns=(status.st_atime_ns, status.st_mtime_ns))
    os.unlink(copy)
    os.symlink(name, copy)


def _copy(path: str, copy: str, links: list[tuple[str, str]]) -> None:
    """What is a link, or must become one, is only added to `links`."""
    if os.path.isdir(path) and not is_link(path):
        os.mkdir(copy)
        for name in os.listdir(path):
            _copy(os.path.join(path, name), os.path.join(copy, name), links)
    elif is_link(path) or holds_secrets(path) or not os.path.isfile(path) or not os.access(path, os.R_OK):
        links.append((path, copy))
    else:
        shutil.copy2(path, copy)


def _way_from(path: str, export: Export) -> str:
    """A link between two of the export's own files leads to the shadow's."""
    if os.path.islink(path) and is_inside(path, export.copy) and not os.path.isabs(os.readlink(path)):
        return os.readlink(path)
    return path


def _size_behind(path: str, export: Export) -> int | None:
    """None unless it leads into the working tree, to something that a build might write."""
    target = os.path.realpath(path)
    if _way_from(path, export) != path or not is_inside(target, export.origin):
        return None
    if os.path.basename(target) in PACKAGE_FOLDERS or not is_inside(path, export.copy):
        return None
    try:
        sizes = list(islice(_sizes_in(target), _MAX_FILES + 1))
    except OSError:
        return None
    return sum(sizes) if len(sizes) <= _MAX_FILES else None


def _sizes_in(path: str) -> Iterator[int]:
    yield os.lstat(path).st_size
    for folder, _, names in os.walk(path):
        yield from (os.lstat(os.path.join(folder, name)).st_size for name in names)
