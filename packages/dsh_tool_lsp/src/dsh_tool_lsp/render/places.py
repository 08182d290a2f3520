"""A server's answer as sorted places."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.paths import is_link, name_on_disk, real_path
from dsh_lsp.kit.uris import path_of
from dsh_lsp.kit.workspace import is_inside


class File(NamedTuple):
    """`name` is what is shown. `path` is None for what is no file of this machine."""

    name: str
    path: str | None
    inside: bool = False

    @property
    def shown(self) -> str:
        """Its name in a line of text, where no part of it may read as a line and a column. That may be passed back."""
        return re.sub(r":(?=\d)", r"\\x3a", self.name) if self.path and ":" in self.name else self.name


class Place(NamedTuple):
    """`line` and `character` count from 1. `label` is shown before the source line, and `text` in its place."""

    file: File
    line: int
    character: int
    text_match: bool = False
    label: str = ""
    text: str = ""
    fields: tuple[tuple[str, str | int], ...] = ()
    """What JSON has beyond a location's."""
    heading: str = ""
    """For a possible use: why it is one."""
    written: str = ""
    """For a possible use: its name with its receiver."""

    def __str__(self) -> str:
        return f"{self.file.shown}:{self.line}:{self.character}"


class Namer:
    """Names files relative to `base`, a folder of the workspace."""

    def __init__(self, workspace: Path, base: Path) -> None:
        self._workspace = str(workspace)
        self._base = str(base)
        self._folders = {self._workspace: self._workspace}
        self._paths: dict[str, str | None] = {}
        self._files: dict[str, File] = {}
        self._names_in = cache(lambda folder: frozenset(os.listdir(folder)))

    def path_of(self, uri: str) -> str | None:
        """The file that a URI names, with no symlink in its path, and spelt as on disk."""
        if uri not in self._paths:
            if path := path_of(uri):
                folder, name = os.path.split(path)
                if folder not in self._folders:
                    self._folders[folder] = self._real_folder(folder)
                path = name_on_disk(self._folders[folder], name, self._names_in)
            self._paths[uri] = real_path(path) if path and is_link(path) else path
        return self._paths[uri]

    def _real_folder(self, folder: str) -> str:
        """Each folder is looked at once, and the workspace's own path is known to be real."""
        parent, name = os.path.split(folder)
        if name in ("", ".", "..") or is_link(folder):
            return real_path(folder)
        if parent not in self._folders:
            self._folders[parent] = self._real_folder(parent)
        return name_on_disk(self._folders[parent], name, self._names_in)

    def of_uri(self, uri: str) -> File:
        path = self.path_of(uri)
        return File(uri, None) if path is None else self.of_path(path)

    def of_path(self, path: str) -> File:
        if path not in self._files:
            self._files[path] = self._named(path)
        return self._files[path]

    def _named(self, path: str) -> File:
        if not is_inside(path, self._workspace):
            return File(path.replace(os.sep, "/"), path)
        below = is_inside(path, self._base)
        name = path[len(self._base) :].lstrip(os.sep) if below else os.path.relpath(path, self._base)
        return File(name.replace(os.sep, "/"), path, True)


def in_order(places: Iterable[Place], is_ignored: Callable[[str], bool] | None = None) -> list[Place]:
    """Without duplicates, by file and position. Files that git ignores come late, and those outside last."""

    def rank(file: File) -> tuple[bool, bool, str]:
        return not file.inside, bool(is_ignored and file.path and is_ignored(file.path)), file.name

    by_file: defaultdict[File, set[Place]] = defaultdict(set)
    for place in places:
        by_file[place.file].add(place)
    files = sorted(by_file, key=rank)
    return [place for file in files for place in sorted(by_file[file])]
