"""A project's files: all that git tracks, and the rest unless a pattern of the repository ignores them."""

import os
import re
import subprocess
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.disk.tree import Tree, stamp_of
from dsh_lsp.internal.programs import installed_program
from dsh_lsp.kit.files import peek

_GIT_SECONDS = 30


class Listing(NamedTuple):
    """`unwatched` are the tracked files that no change is reported for. `rests_on` has git's own files, with stamps."""

    files: frozenset[str]
    unwatched: frozenset[str]
    rests_on: dict[str, int | None]

    @property
    def is_current(self) -> bool:
        return all(stamp_of(path) == stamp for path, stamp in self.rests_on.items())


def list_project(tree: Tree) -> Listing:
    """Blocks. A symlink is left out: its target is either listed itself or outside."""
    root = Path(tree.root)
    top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), None)
    inputs = [str(root / ".git")] if top is None else _inputs(root, top)
    rests_on = {path: stamp_of(path) for path in inputs}
    tracked = set() if top is None else _tracked(root)
    watched = set(tree.files())
    if tracked is None:  # so any file may be tracked
        return Listing(frozenset(watched - tree.symlinks), frozenset(), rests_on)
    # A repository that tracks nothing here, such as one for a home folder, is not this project's.
    walked = set(_walk(root, tree.source_folders(), with_parents=bool(tracked) and top != root))
    unignored = (watched & walked) | {path for path in watched - walked if _is_beyond_the_walk(path, walked)}
    unwatched = frozenset(path for path in tracked - watched if os.path.isfile(path) and not os.path.islink(path))
    return Listing(frozenset((unignored | (tracked & watched) | unwatched) - tree.symlinks), unwatched, rests_on)


def _is_beyond_the_walk(path: str, walked: set[str]) -> bool:
    """The walker passes over a name that is not UTF-8. Such a one counts unless its folder is ignored."""
    odd = not path.isascii() and re.search("[\udc80-\udcff]", path)
    return bool(odd and os.path.dirname(path[: odd.start()]) in walked)


def _inputs(root: Path, top: Path) -> list[str]:
    folder = top / ((peek(top / ".git") or "").removeprefix("gitdir:").strip() or ".git")
    above = [str(parent / ".gitignore") for parent in root.parents if parent.is_relative_to(top)]
    return [str(folder / "index"), str(folder / "info" / "exclude"), *above]


def _tracked(root: Path) -> set[str] | None:
    """None if git fails. A repository's configuration may name a program as its file monitor, so that is off."""
    git = installed_program("git", os.environ)
    if git is None:
        return set()
    command = [git, "-c", "core.fsmonitor=false", "ls-files", "-z", "--recurse-submodules"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        done = subprocess.run(command, cwd=root, env=environment, input=b"", capture_output=True, timeout=_GIT_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return None
    if done.returncode:
        return None
    prefix = os.path.join(root, "")
    return {prefix + name.replace("/", os.sep) for name in os.fsdecode(done.stdout).split("\0") if name}


def _walk(root: Path, folders: Collection[str], *, with_parents: bool) -> Iterator[str]:
    import rignore  # only a search pays for it

    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,
        read_global_git_ignore=False,
        read_parents_ignores=with_parents,
        require_git=with_parents,  # it then stops at the repository's top
        should_exclude_entry=lambda path: os.path.dirname(path) not in folders,
    )
    while True:
        try:
            yield from map(str, filter(None, walker))
            return
        except OSError:  # a folder that cannot be read does not end the walk
            continue
