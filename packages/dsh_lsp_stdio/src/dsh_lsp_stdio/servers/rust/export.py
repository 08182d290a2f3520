"""The folder in which Cargo builds an export. All of it blocks.

Cargo knows a crate by its place in the workspace, and takes it for built if no source is newer than the build. So of
two states that share a folder, one passes for the other.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dsh_lsp.internal.cache import DAY, Area, Life, area_name, areas_of, cache_folder, move_unless_open
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.paths import is_link

_LIFE = Life(7 * DAY)


def build_area(export: Export, root: Path) -> Area:
    """The export's own. It may raise `OSError`.

    It takes over that of an export which nobody uses, if all there was built before this one was written. Cargo then
    keeps the dependencies, and builds each of the project's crates anew.
    """
    purpose = area_name("cargo", export.in_origin(str(root)))
    own = cache_folder() / area_name(purpose, export.copy)
    for other in areas_of(purpose):
        if not own.exists() and max(_times_in(other), default=0) < min(_times_in(export.copy), default=0):
            move_unless_open(other, own)
    return Area(purpose, export.copy, _LIFE)


def _times_in(folder: str | Path) -> Iterator[int]:
    """When each file was last written. Links are not followed."""
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            with suppress(OSError):
                if not is_link(path):
                    yield os.lstat(path).st_mtime_ns
