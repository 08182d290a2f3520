"""A project's files: all that git tracks, and the rest unless git ignores them."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from dsh_lsp.disk.tree import PACKAGE_FOLDERS, Tree, stamp_of
from dsh_lsp.internal.git import GitFailed, rows_of, run_git
from dsh_lsp.internal.paths import as_on_disk
from dsh_lsp.internal.programs import installed_program
from dsh_lsp.internal.repositories import git_folder, is_top, repository_of, shared_git_folder
from dsh_lsp.kit.workspace import is_inside

_SPARSE, _UNTRACKED = "S", "?"  # tags of `git ls-files -t`


class ProjectFiles(NamedTuple):
    files: frozenset[str]
    unwatched: frozenset[str]
    """The tracked files that no change is reported for."""
    left_out: frozenset[str]
    """The tracked files that a sparse checkout has not put on disk."""
    unlisted: dict[str, str]
    """The folders with tracked files that could not be listed, each with the cause."""
    failure: str | None
    """Why git did not say which files it tracks. A tracked file that is also ignored is then missing."""
    rests_on: dict[str, int | None]
    """git's own files, with their stamps."""
    recased: frozenset[str]
    """The files that git knows in another case of letters. It sees no change in that, and a compiler may."""

    @property
    def is_current(self) -> bool:
        return all(stamp_of(path) == stamp for path, stamp in self.rests_on.items())


class _Lister:
    def __init__(self, tree: Tree) -> None:
        self.tracked: set[str] = set()
        self.untracked: set[str] = set()
        self.sparse: set[str] = set()
        self.failure: str | None = None
        self.rests_on: dict[str, int | None] = {}
        self.folders = tree.source_folders()

    def add(self, folder: Path) -> None:
        """A folder, and the repositories that lie in it."""
        top = repository_of(folder)
        self._rest_on([folder / ".git" / "HEAD"] if top is None else _inputs(folder, top))
        user_rules = _user_rules(top or folder)
        self._rest_on([user_rules, *_user_settings()])
        if top is None:
            self._walk(folder, [user_rules], with_parents=False)
            return
        try:
            skipped = [f"--exclude={name}/" for name in PACKAGE_FOLDERS]
            words = ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", *skipped]
            rows = rows_of(run_git(folder, words))
        except GitFailed as failure:
            self.failure = str(failure) if installed_program("git", os.environ) else None
            self._walk(folder, [user_rules, shared_git_folder(top) / "info" / "exclude"], with_parents=top != folder)
            return
        if not rows and top != folder:  # a repository that ignores all of it, as one for a home folder, is not its own
            self._walk(folder, [user_rules], with_parents=False)
        prefix, named = os.path.join(folder, ""), defaultdict[str, set[str]](set)
        for row in rows:
            named[row[0]].add(prefix + row[2:].rstrip("/").replace("/", os.sep))
        for tag, paths in named.items():
            for path in filter(is_top, paths & self.folders):
                self.add(Path(path))
            paths -= self.folders
            if tag == _UNTRACKED:
                self.untracked |= paths
                continue
            absent = {path for path in paths if not os.path.lexists(path)} if tag == _SPARSE else set()
            self.sparse |= absent
            self.tracked |= paths - absent

    def _rest_on(self, paths: Collection[Path]) -> None:
        self.rests_on |= {str(path): stamp_of(str(path)) for path in paths}

    def _walk(self, folder: Path, more_rules: Collection[Path], *, with_parents: bool) -> None:
        """Where git does not say, its rules are applied in its place, in any case of letters."""
        inner = {each for each in self.folders if each != str(folder) and Path(each).is_relative_to(folder)}
        repositories = set(filter(is_top, inner))
        walked = set(_walk(folder, self.folders - repositories, more_rules, with_parents=with_parents))
        self.untracked |= walked
        for path in repositories & walked:
            self.add(Path(path))


def list_project(tree: Tree) -> ProjectFiles:
    """Blocks. A symlink is left out: its target is either listed itself or outside."""
    lister, watched = _Lister(tree), set(tree.files())
    lister.add(Path(tree.root))
    tracked, untracked = lister.tracked, lister.untracked
    respelled = {path: as_on_disk(path) for path in ((tracked - watched) | (untracked - watched)) - lister.folders}
    for named in (tracked, untracked):
        for path in named.intersection(respelled):
            named.remove(path)
            named.add(respelled[path])
    recased = frozenset(new for old, new in respelled.items() if normalize("NFC", old) != normalize("NFC", new))
    unwatched = {path for path in tracked - watched if os.path.isfile(path) and not os.path.islink(path)}
    ignored = {path for path in watched - tracked - untracked if not _is_beyond_the_walk(path, untracked)}
    files = frozenset((watched - ignored - tree.symlinks) | (unwatched - tree.symlinks))
    unlisted = {
        folder: cause
        for folder, cause in tree.unlisted.items()
        if folder in untracked or any(is_inside(path, folder) for path in tracked)
    }
    return ProjectFiles(
        files, frozenset(unwatched), frozenset(lister.sparse), unlisted, lister.failure, lister.rests_on, recased
    )


def _is_beyond_the_walk(path: str, walked: set[str]) -> bool:
    """The walker passes over a name that is not UTF-8. Such a one counts unless its folder is ignored."""
    odd = not path.isascii() and re.search("[\udc80-\udcff]", path)
    return bool(odd and os.path.dirname(path[: odd.start()]) in walked)


def _inputs(folder: Path, top: Path) -> list[Path]:
    above = [parent / ".gitignore" for parent in folder.parents if parent.is_relative_to(top)]
    shared = shared_git_folder(top)
    return [git_folder(top) / "index", shared / "info" / "exclude", shared / "config", *above]


def _settings_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")


def _user_settings() -> list[Path]:
    return [
        Path(os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")),
        _settings_folder() / "config",
    ]


def _user_rules(folder: Path) -> Path:
    """The user's own ignore file. git names it even in a repository that it refuses."""
    with suppress(GitFailed):
        return folder / rows_of(run_git(folder, ["config", "-z", "--path", "--get", "core.excludesFile"]))[0]
    return _settings_folder() / "ignore"


def _walk(root: Path, folders: Collection[str], more_rules: Collection[Path], *, with_parents: bool) -> Iterator[str]:
    import rignore  # only a project with no repository pays for it

    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,
        read_global_git_ignore=False,
        read_parents_ignores=with_parents,
        require_git=with_parents,  # it then stops at the repository's top
        additional_ignore_paths=[str(path) for path in more_rules if path.is_file()],
        case_insensitive=True,
        should_exclude_entry=lambda path: os.path.dirname(path) not in folders,
    )
    while True:
        try:
            yield from map(str, filter(None, walker))
            return
        except OSError:  # a folder that cannot be read does not end the walk
            continue
