"""The workspace as a language's own tools find it: its top, and the settings around each file."""

import os
from functools import cache
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside


class Premises:
    """For one call, which looks at each file of settings once. It blocks."""

    def __init__(self, workspace: Path) -> None:
        self.top = str(workspace)
        self.has = cache(lambda folder, name: os.path.exists(os.path.join(folder, name)))
        self.read = cache(_read)

    def parts_of(self, path: str, top: str = "") -> tuple[str, ...]:
        """From the top down, since what the workspace and the folders above it are called must not matter."""
        top = top or self.top
        below = path[len(top) :] if is_inside(path, top) else os.path.splitdrive(path)[1]
        return tuple(below.lstrip(os.sep).split(os.sep))

    def own_folders_above(self, path: str) -> list[str]:
        """The nearest first, up to the top."""
        return [each for each in folders_above(path) if is_at_or_in(each, self.top)]

    def dotted_names(self, module: str, top: str = "") -> list[str]:
        """For a path with no extension: its name from each folder that may be on a search path."""
        parts = () if module == (top or self.top) else self.parts_of(module, top)
        return [".".join(parts[first:]) for first in range(len(parts))]


def is_at_or_in(path: str, folder: str) -> bool:
    return path == folder or is_inside(path, folder)


def folders_above(path: str) -> list[str]:
    """The nearest first."""
    folders = []
    while (folder := os.path.dirname(path)) != path:
        folders.append(path := folder)
    return folders


def _read(folder: str, pattern: str) -> str:
    """The texts of a folder's files of some names, together."""
    return "\n".join(peek(each) or "" for each in sorted(Path(folder).glob(pattern)))
