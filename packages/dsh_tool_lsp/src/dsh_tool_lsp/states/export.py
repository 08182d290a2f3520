"""Writing a commit or a snapshot into our cache, so that a server can check it as it was. All of it blocks.

What git does not track, such as installed packages, is borrowed from the working tree through links.
"""

import errno
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dsh_lsp.disk import PACKAGE_FOLDERS
from dsh_lsp.internal.cache import DAY, Area, Life, areas_of, draft_folder, remove_unless_open
from dsh_lsp.internal.exports import PURPOSE, Export, recorded_in
from dsh_lsp.internal.paths import is_link, link
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.states.earlier import Earlier
from dsh_tool_lsp.states.layout import Borrowed, Committed, Layout, StandIn, Stored, Symlink, Written
from dsh_tool_lsp.states.room import Room
from dsh_tool_lsp.states.texts import KeptTexts

_LIFE = Life(2 * DAY)
_MAX_NEIGHBOURS = 500
_NOT_BORROWED = ("__pycache__", ".dsh")
# A folder that is tagged as a cache is some tool's build folder, unless it holds one of these.
_READ_IN_A_CACHE = ("pyvenv.cfg", "*/pyvenv.cfg", "conda-meta", "*/*/conda-meta", "compile_commands.json")


def area_for(state: Earlier, layout: Layout) -> Area:
    return Area(PURPOSE, f"{state.top} {layout.identity}", _LIFE)


def export_to(
    area: Area,
    state: Earlier,
    layout: Layout,
    environments: Iterable[str],
    present: Collection[str],
    *,
    moved: Mapping[str, str] | None = None,
) -> Export:
    """An export that is there already only has its borrowed links brought up to date.

    `present` are today's files, if there is no repository. It may raise `OSError` or `GitFailed`.
    With `moved` it is of a change, and leaves the export of an earlier state for the next check of an edit.
    """
    is_own = state.snapshot is not None or state.repositories[0].commit.leads_to("HEAD")
    export = Export(str(state.top), str(area.path / "tree" / (state.top.name or "top")), is_own, moved)
    if recorded_in(area.path) is None:
        if moved is None:
            _remove_others(area.path, export)
        _write(export, state, layout, area.path)
    if recorded_in(area.path) != export:
        export.record(area.path)
    for path in (*_ignored(state, export, present), *environments):
        if is_inside(path, export.origin) and not _is_a_build_folder(path):
            _borrow(export, path)
    return export


def _write(export: Export, state: Earlier, layout: Layout, area: Path) -> None:
    """Two processes may do so at once, and the first to finish wins."""
    with draft_folder() as scratch:
        room, tree = Room(scratch), scratch / "tree"
        for size in layout.sizes:
            room.take(size)
        draft = export._replace(copy=str(tree / os.path.basename(export.copy)))
        os.makedirs(draft.copy)
        committed = [each for each in layout.contents.values() if isinstance(each, Committed)]
        for number, (commit, _, _) in enumerate(state.repositories):
            folder = draft.in_copy(str(commit.top))
            if os.path.realpath(folder) == folder:  # else the commit has a link on the way there
                names = [each.name for each in committed if each.top == str(commit.top)]
                commit.write_to(folder, str(scratch / f"index-{number}"), names)
        _write_the_rest(draft, layout)
        for neighbour in _neighbours(Path(export.origin)):
            with suppress(OSError):
                _link(str(neighbour), str(tree / neighbour.name))
        try:
            tree.rename(area / "tree")
        except OSError:
            if not os.path.isdir(export.copy):
                raise


def _write_the_rest(draft: Export, layout: Layout) -> None:
    """Nothing is written through a link, which may lead into the working tree."""
    texts = KeptTexts()
    for path, content in layout.contents.items():
        copy = draft.in_copy(path)
        folder = os.path.dirname(copy)
        if isinstance(content, Committed) or os.path.realpath(folder) != folder or os.path.lexists(copy):
            continue
        os.makedirs(folder, exist_ok=True)
        if isinstance(content, Stored):
            if (text := texts.read(content.digest)) is None:
                raise OSError(errno.ENOENT, f"the earlier text of {path} is no longer in the cache")
            Path(copy).write_bytes(text)
        elif isinstance(content, Written):
            Path(copy).write_bytes(content.content)
        elif isinstance(content, Borrowed):
            _link(content.path, copy)
        elif isinstance(content, Symlink):
            os.symlink(content.target, copy)
        elif content is StandIn.LINK:
            _link(path, copy)
        else:
            Path(copy).touch()


def _link(path: str, copy: str) -> None:
    """On Windows, the link to a file is another name for it, or a copy."""
    if os.name != "nt" or not holds_secrets(path):
        link(path, copy)


def _ignored(state: Earlier, export: Export, present: Collection[str]) -> Iterator[str]:
    """With no repository, that is whatever lies among the project's files and is none of them."""
    if state.repositories:
        yield from (path for each in state.repositories for path in each.commit.ignored())
        return
    own = {*present, *(state.snapshot.files if state.snapshot else ())}
    own |= {str(each) for folder in set(map(os.path.dirname, own)) for each in (Path(folder), *Path(folder).parents)}
    for copy, _, _ in os.walk(export.copy):
        folder = export.in_origin(copy)
        if folder in own and os.path.isdir(folder):
            yield from (path for name in os.listdir(folder) if (path := os.path.join(folder, name)) not in own)


def _is_a_build_folder(path: str) -> bool:
    """Through a link, a tool that runs in the export would write into it."""
    if os.path.basename(path) in _NOT_BORROWED:
        return True
    is_tagged = os.path.exists(os.path.join(path, "CACHEDIR.TAG"))
    return is_tagged and not any(any(Path(path).glob(pattern)) for pattern in _READ_IN_A_CACHE)


def _neighbours(top: Path) -> Iterator[Path]:
    """A project may name `../library`, and finds packages in the folders above it."""
    with suppress(OSError):
        visible = (each for each in top.parent.iterdir() if each != top and not each.name.startswith("."))
        yield from islice(visible, _MAX_NEIGHBOURS)
    yield from filter(os.path.isdir, (folder / name for folder in top.parents for name in PACKAGE_FOLDERS))


def _remove_others(own: Path, export: Export) -> None:
    for area in areas_of(PURPOSE):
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
            _link(export.in_copy(os.path.realpath(path)) if _leads_back(export, path) else path, copy)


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
