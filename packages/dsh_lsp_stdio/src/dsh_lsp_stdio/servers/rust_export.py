"""Building an export with Cargo, so that it meets no other state of the project. All of it blocks.

Cargo knows a crate by its place in the workspace, and takes it for built if no source is newer than the build. So of
two states that share a folder, one passes for the other.
"""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dsh_lsp.disk import PACKAGE_FOLDERS
from dsh_lsp.internal.cache import DAY, Area, Life, area_name, areas_of, cache_folder, draft_folder, move_unless_open
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.paths import is_link
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.servers.rust_inputs import script_of

_LIFE = Life(7 * DAY)
_MAX_OUTPUT_FILES, _MAX_OUTPUT_BYTES = 2000, 16 << 20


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


def unlink_outputs(export: Export, manifests: Mapping[str, dict[str, Any]]) -> None:
    """A build script may write into its package, and through a link that would reach the user's own file.

    So a link becomes a copy if it leads to Rust code, or if the script names it. `manifests` are parsed, by path.
    """
    for manifest, content in manifests.items():
        script = script_of(manifest, content)
        text = peek(script) if script else None
        if text is None:
            continue
        for folder, folders, files in os.walk(os.path.dirname(manifest)):
            folders[:] = [name for name in folders if name not in PACKAGE_FOLDERS]
            for path in filter(is_link, [os.path.join(folder, name) for name in (*folders, *files)]):
                if is_inside(os.path.realpath(path), export.origin) and _may_be_written(path, text):
                    with suppress(OSError):
                        _replace_by_a_copy(path)


def _may_be_written(link: str, script: str) -> bool:
    files = _small_content_of(link)
    if any(path.endswith(".rs") for path in files):
        return True
    spellings = (f"{before}{os.path.basename(link)}{after}" for before in '"/' for after in '"/')
    return bool(files) and any(each in script for each in spellings)


def _small_content_of(link: str) -> list[str]:
    """The files behind a link. None of a large folder, which is no script's output."""
    files, size = [link] if os.path.isfile(link) else [], 0
    for folder, _, names in os.walk(link):
        files += (os.path.join(folder, name) for name in names)
        if len(files) > _MAX_OUTPUT_FILES:
            return []
    for path in files:
        with suppress(OSError):
            size += os.path.getsize(path)
    return files if size <= _MAX_OUTPUT_BYTES else []


def _replace_by_a_copy(link: str) -> None:
    def copy(source: str, target: str) -> None:
        if holds_secrets(source) or not os.path.isfile(source):
            os.symlink(source, target)
        else:
            shutil.copy(source, target)

    source = os.path.realpath(link)
    with draft_folder() as folder:
        draft = str(folder / "copy")
        if os.path.isdir(source):
            shutil.copytree(source, draft, symlinks=True, copy_function=copy)
        else:
            copy(source, draft)
        os.unlink(link)
        os.rename(draft, link)


def _times_in(folder: str | Path) -> Iterator[int]:
    """When each file was last written. Links are not followed."""
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            with suppress(OSError):
                if not is_link(path):
                    yield os.lstat(path).st_mtime_ns
