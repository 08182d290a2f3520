"""Strings that are a path to a symbol, such as "pkg.mod.send" and "pkg.mod:send"."""

import os
from pathlib import Path, PurePath

from dsh_lsp.kit.workspace import project_file
from dsh_tool_lsp.code.languages.strings import path_around
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.meaning.account.known import Subject

_PLAIN_TEXTS = ("LICENSE", "COPYING", "NOTICE", "AUTHORS", "README", "CHANGES", "NEWS", ".gitignore")
_PROSE = (".md", ".markdown", ".rst", ".txt", ".adoc", ".org", ".tex", ".po", ".pot", ".log", ".html", ".htm")


def is_prose(path: str) -> bool:
    name = os.path.basename(path)
    return name.lower().endswith(_PROSE) or name in _PLAIN_TEXTS


def is_our_configuration(path: str) -> bool:
    """It names files, programs and entry points, and loads none of the project's code."""
    return PurePath(path).parts[-2:] == project_file(Path()).parts


def is_path(subject: Subject, place: Occurrence, *, in_code: bool) -> bool:
    """In code and in prose the path must be a whole string. In configuration it needs no quotes."""
    path = path_around(place.document.text, *place.span)
    if path is None or (subject.qualifiers is not None and path.qualifier not in subject.qualifiers):
        return False
    return path.is_a_whole_string or not (in_code or is_prose(place.path) or path.is_called)
