"""Where a git repository begins and keeps its records, without running git."""

import os
from os import PathLike
from pathlib import Path

from dsh_lsp.kit.files import peek

_MAX_POINTER_BYTES = 8192


def repository_of(start: str | PathLike[str]) -> Path | None:
    """The top of the nearest working tree at or above an absolute path. Like git, it stops at a ceiling."""
    ceilings = os.environ.get("GIT_CEILING_DIRECTORIES", "").split(os.pathsep)
    for folder in (Path(start), *Path(start).parents):
        if str(folder) in ceilings and folder != Path(start):
            break
        if is_top(folder):
            return folder
    return None


def is_top(folder: str | PathLike[str]) -> bool:
    """An empty `.git` folder, which some sandboxes leave behind, is no repository."""
    marker = os.path.join(folder, ".git")
    return os.path.isfile(os.path.join(marker, "HEAD")) or _pointer_in(marker).startswith("gitdir:")


def git_folder(top: Path) -> Path:
    """It holds the working tree's index. That of a linked worktree or a submodule lies elsewhere."""
    return Path(os.path.realpath(top / (_pointer_in(top / ".git").removeprefix("gitdir:").strip() or ".git")))


def shared_git_folder(top: Path) -> Path:
    """The one that all worktrees of a repository share.

    Any folder can claim to be a worktree, so the claim counts only if the repository names the folder in return.
    """
    own = git_folder(top)
    named = _pointer_in(own / "gitdir")
    if own.parent.name == "worktrees" and named and os.path.realpath(own / named) == str(top / ".git"):
        return own.parent.parent
    return own


def in_main_worktree(folder: Path) -> Path:
    """Where a folder of a linked worktree lies in its repository's main one. Any other folder is itself."""
    top = repository_of(folder)
    if top is None or (shared := shared_git_folder(top)) == git_folder(top):
        return folder
    main = shared.parent if shared.name == ".git" else shared
    return main / folder.relative_to(top)


def _pointer_in(path: str | PathLike[str]) -> str:
    return (peek(path, _MAX_POINTER_BYTES) or "").strip()
