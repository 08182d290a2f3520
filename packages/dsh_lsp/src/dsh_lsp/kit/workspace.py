"""Where a workspace begins and ends."""

import os
import sys
from os import PathLike
from pathlib import Path

from dsh_lsp.internal.paths import real_path
from dsh_lsp.internal.repositories import repository_of
from dsh_lsp.kit.errors import ErrorCode, LspError


def find_workspace(named: str | PathLike[str] | None, code: ErrorCode = ErrorCode.CONFIG_INVALID) -> Path:
    """The folder named, else the nearest repository upward, else with a project's `lsp.json`, else this one."""
    try:
        start = Path(real_path(os.path.expanduser(named or "."), strict=True))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise LspError(code, f"the workspace {named or '.'} cannot be opened: {cause}") from None
    if not start.is_dir():
        raise LspError(code, f"the workspace {named} is not a folder")
    if named:
        return start
    return project_above(start) or start


def project_above(start: Path) -> Path | None:
    """A repository of the home folder's settings is no project."""
    top = repository_of(start)
    if top and not is_too_wide(top):
        return top
    return next(filter(_is_project, (start, *start.parents)), None)


def is_too_wide(folder: Path) -> bool:
    """Whether it is or holds the home folder, or is the top of a disk."""
    return folder == folder.parent or Path(real_path(os.path.expanduser("~"))).is_relative_to(folder)


def user_folder() -> Path:
    """Where the user's own `lsp.json` is."""
    home = os.environ.get("OMDSH_HOME") or os.environ.get("DSH_HOME") or "~/.dsh"
    return Path(os.path.abspath(os.path.expanduser(home)))


def project_file(workspace: Path) -> Path:
    return workspace / ".dsh" / "lsp.json"


def _is_project(folder: Path) -> bool:
    """The user's own file marks no project. Nor does another user's, which could name any program from /tmp."""
    try:
        owner = os.stat(project_file(folder)).st_uid
    except OSError:
        return False
    own = real_path(user_folder()), real_path(os.path.expanduser("~/.dsh"))
    return str(folder / ".dsh") not in own and (sys.platform == "win32" or owner in (0, os.getuid()))


def is_worktree(folder: str | PathLike[str]) -> bool:
    """Whether a folder is a linked git worktree. A submodule also has a `.git` file, and is not one."""
    marker = os.path.join(folder, ".git")
    if not os.path.isfile(marker):
        return False
    try:
        with open(marker, "rb") as file:
            return file.readline(8192).replace(b"\\", b"/").strip().split(b"/")[-2:-1] == [b"worktrees"]
    except OSError:
        return False


def is_inside(path: str, folder: str) -> bool:
    """Whether a normalized path lies below a folder."""
    return path.startswith(os.path.join(folder, ""))


def owner(workspace: Path, path: str) -> Path:
    """The workspace that a file below `workspace` belongs to: a nested worktree is one of its own."""
    root = str(workspace)
    folder = os.path.dirname(path)
    while len(folder) > len(root):
        if is_worktree(folder):
            return Path(folder)
        folder = os.path.dirname(folder)
    return workspace
