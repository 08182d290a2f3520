"""Whole-word text matches: the uses in strings, comments and configuration that no server links."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

import rignore

from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.text import find_word, split_lines, utf16_length
from dsh_lsp.kit.workspace import is_worktree
from dsh_tool_lsp.render.places import Namer, Place

MAX_FILE_BYTES = 4 << 20


def find_mentions(root: Path, word: str, namer: Namer, deadline: float) -> tuple[list[Place], bool]:
    """Every match in the text files that git does not ignore, and whether the search ended in time. Blocks."""
    places: list[Place] = []
    needle = word.encode("utf-8", "replace")
    for path in _walk(root):
        if time.monotonic() > deadline:
            return places, False
        try:
            data = b"" if os.path.islink(path) else read_bytes(path, MAX_FILE_BYTES)
        except OSError:
            continue
        if needle in data and b"\0" not in data:
            file = namer.of_path(str(path))
            places += (Place(file, *at, True) for at in _matches(data.decode("utf-8-sig", "replace"), word))
    return places, True


def _walk(root: Path) -> Iterator[Path]:
    def is_foreign(path: Path) -> bool:
        return path.name in (".git", ".hg", ".svn", ".jj") or (path != root and is_worktree(path))

    walker = rignore.walk(
        root, ignore_hidden=False, require_git=False, read_ignore_files=False, should_exclude_entry=is_foreign
    )
    while True:
        try:
            yield from filter(None, walker)
            return
        except OSError:  # a folder that cannot be read does not end the walk
            continue


def _matches(text: str, word: str) -> Iterator[tuple[int, int]]:
    for number, line in enumerate(split_lines(text), 1):
        if word in line:
            column, previous = 1, 0
            for index in find_word(line, word):
                column += utf16_length(line[previous:index])
                previous = index
                yield number, column
