"""Writing a commit or a snapshot into our cache, so that a server can check it as it was. All of it blocks.

What git does not track, such as installed packages, is borrowed from the working tree through links.
"""

import os
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dsh_lsp.disk import PACKAGE_FOLDERS
from dsh_lsp.internal.cache import Area, remove_unless_open
from dsh_lsp.internal.exports import PURPOSE, Export, recorded_in
from dsh_lsp.internal.paths import is_link, link
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.problems.changes import Earlier

_MAX_NEIGHBOURS = 500
_NOT_BORROWED = ("__pycache__", ".dsh")


def area_for(state: Earlier) -> Area:
    return Area(PURPOSE, state.identity)


def export_to(area: Area, state: Earlier, environments: Iterable[str], present: Collection[str]) -> Export:
    """It may raise `OSError` or `GitFailed`. An export that is there already only has its links brought up to date."""
    is_own = state.snapshot is not None or state.repositories[0].commit.leads_to_head()
    export = Export(str(state.top), str(area.path / "tree" / (state.top.name or "top")), is_own)
    if recorded_in(area.path) is None:
        _write(export, state, area.path)
        _remove_others(area.path, export)
    if recorded_in(area.path) != export:
        export.record(area.path)
    ignored = [path for each in state.repositories for path in each.commit.ignored()]
    for path in (*ignored, *environments, *(state.snapshot.uncopied(state.top, present) if state.snapshot else ())):
        if os.path.basename(path) not in _NOT_BORROWED and is_inside(path, export.origin):
            _borrow(export, path)
    return export


def _write(export: Export, state: Earlier, area: Path) -> None:
    """Two processes may do so at once, and the first to finish wins."""
    with tempfile.TemporaryDirectory(dir=area, ignore_cleanup_errors=True) as scratch:
        tree = Path(scratch, "tree")
        draft = export._replace(copy=str(tree / os.path.basename(export.copy)))
        os.makedirs(draft.copy)
        for number, (commit, _, left_out) in enumerate(state.repositories):
            folder = draft.in_copy(str(commit.top))
            if os.path.realpath(folder) == folder:  # else the commit has a link on the way there
                commit.write_to(folder, os.path.join(scratch, f"index-{number}"), left_out)
        if state.snapshot:
            state.snapshot.lay_over({path: draft.in_copy(path) for path in state.snapshot.files})
        for neighbour in _neighbours(Path(export.origin)):
            with suppress(OSError):
                link(str(neighbour), str(tree / neighbour.name))
        try:
            tree.rename(area / "tree")
        except OSError:
            if not os.path.isdir(export.copy):
                raise


def _neighbours(top: Path) -> Iterator[Path]:
    """A project may name `../library`, and finds packages in the folders above it."""
    with suppress(OSError):
        visible = (each for each in top.parent.iterdir() if each != top and not each.name.startswith("."))
        yield from islice(visible, _MAX_NEIGHBOURS)
    yield from filter(os.path.isdir, (folder / name for folder in top.parents for name in PACKAGE_FOLDERS))


def _remove_others(own: Path, export: Export) -> None:
    for area in own.parent.glob(f"{PURPOSE}-*"):
        other = recorded_in(area)
        if area != own and other and other.origin == export.origin:
            remove_unless_open(area)


def _borrow(export: Export, path: str) -> None:
    copy = export.in_copy(path)
    folder = os.path.dirname(copy)
    if not os.path.isdir(folder) or os.path.realpath(folder) != folder:
        return
    if _holds_a_way_back(export, path):
        with suppress(FileExistsError):
            os.mkdir(copy)
        for name in os.listdir(path):
            _borrow(export, os.path.join(path, name))
    elif not os.path.lexists(copy):
        with suppress(FileExistsError):
            link(export.in_copy(os.path.realpath(path)) if _leads_back(export, path) else path, copy)


def _holds_a_way_back(export: Export, path: str) -> bool:
    """A monorepo's own packages are linked among the installed ones, or among those of a `@scope`."""
    name = os.path.basename(path)
    if not (name in PACKAGE_FOLDERS or name.startswith("@")) or not os.path.isdir(path):
        return False
    entries = (os.path.join(path, each) for each in os.listdir(path))
    return any(_leads_back(export, each) or _holds_a_way_back(export, each) for each in entries)


def _leads_back(export: Export, path: str) -> bool:
    if not is_link(path):
        return False
    target = os.path.realpath(path)
    is_own = target == export.origin or is_inside(target, export.origin)
    return is_own and set(PACKAGE_FOLDERS).isdisjoint(target[len(export.origin) :].split(os.sep))
