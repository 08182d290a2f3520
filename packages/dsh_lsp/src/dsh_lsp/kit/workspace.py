"""Where a workspace begins and ends."""

import os
import sys
from os import PathLike
from pathlib import Path

from dsh_lsp.kit.errors import ErrorCode, LspError

__all__ = ["find_workspace", "is_inside", "is_worktree"]


def find_workspace(named: str | PathLike[str] | None, code: ErrorCode = ErrorCode.CONFIG_INVALID) -> Path:
    """The folder named, else the nearest upward with `.git`, else with a project's `lsp.json`, else this one."""
    try:
        start = Path(os.path.realpath(os.path.expanduser(named or "."), strict=True))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise LspError(code, f"the workspace {named or '.'} cannot be opened: {cause}") from None
    if not start.is_dir():
        raise LspError(code, f"the workspace {named} is not a folder")
    if named:
        return start
    upward = (start, *start.parents)
    repository = next((folder for folder in upward if os.path.exists(folder / ".git")), None)
    return repository or next(filter(_is_project, upward), start)


def user_folder() -> Path:
    """Where the user's own `lsp.json` is."""
    home = os.environ.get("OMDSH_HOME") or os.environ.get("DSH_HOME") or "~/.dsh"
    return Path(os.path.abspath(os.path.expanduser(home)))


def _is_project(folder: Path) -> bool:
    """The user's own file marks no project. Nor does another user's, which could name any program from /tmp."""
    try:
        owner = os.stat(folder / ".dsh" / "lsp.json").st_uid
    except OSError:
        return False
    own = os.path.realpath(user_folder()), os.path.realpath(os.path.expanduser("~/.dsh"))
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
