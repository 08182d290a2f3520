"""Which server and which language a file's name selects."""

import os
import re
from collections.abc import Container, Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from dsh_lsp.kit.workspace import is_inside, is_worktree
from dsh_lsp.model.values import Server


def no_server(workspace: Path) -> str:
    return (
        "no language server is enabled; run `dsh-lsp init` to write .dsh/lsp.json for this project. "
        f"The workspace is {workspace}"
    )


def extension_of(path: str, extensions: Container[str]) -> str | None:
    """The longest of `extensions` that ends the file's name, in any case: `.d.ts` goes before `.ts`."""
    name = path.rpartition(os.sep)[2].lower()
    dot = name.find(".")
    while dot >= 0 and name[dot:] not in extensions:
        dot = name.find(".", dot + 1)
    return name[dot:] if dot >= 0 else None


def pattern_of(path: str, patterns: Iterable[str], workspace: Path) -> str | None:
    """The most exact of the names and globs that match an absolute path. One with a `/` starts at the workspace."""
    matching = (pattern for pattern in patterns if _matches(pattern, path, str(workspace)))
    return max(matching, key=lambda pattern: (not re.search(r"[*?[]", pattern), len(pattern)), default=None)


def language_of(server: Server, path: str) -> str | None:
    """A file's language id, if the server's entry takes the file."""
    if server.filename_to_language and (pattern := pattern_of(path, server.filename_to_language, server.workspace)):
        return server.filename_to_language[pattern]
    return server.extension_to_language.get(extension_of(path, server.extension_to_language) or "")


def _matches(pattern: str, path: str, workspace: str) -> bool:
    if "/" not in pattern:
        return fnmatchcase(os.path.basename(path), pattern)
    parts, wanted = path.split(os.sep), pattern.removeprefix("./").strip("/").split("/")
    tops = (os.sep.join(parts[:start]) for start in range(1, len(parts)) if _match_parts(wanted, parts[start:]))
    # A call may name another workspace, whose top is not known here.
    return any(top == workspace or not is_inside(path, workspace) or is_worktree(top) for top in tops)


def _match_parts(wanted: list[str], parts: list[str]) -> bool:
    if not wanted or not parts:
        return not wanted and not parts
    if wanted[0] == "**":
        return len(wanted) == 1 or any(_match_parts(wanted[1:], parts[skipped:]) for skipped in range(len(parts)))
    return fnmatchcase(parts[0], wanted[0]) and _match_parts(wanted[1:], parts[1:])
