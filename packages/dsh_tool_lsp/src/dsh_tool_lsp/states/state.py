"""A state of a project's files: the working tree, a commit, a moment of a session, or any of these with a change."""

import os
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.states.change import Change


class Unkept(Enum):
    ABSENT = auto()
    """The state has no such file."""
    OTHERWISE = auto()
    """The file may differ, and is no source or its text is not at hand."""


class OnDisk(NamedTuple):
    """What the working tree has at a path."""

    path: str


Version = str | Unkept | OnDisk


class State(NamedTuple):
    """It is told by where it differs from the working tree, so it costs only as much as that does."""

    versions: Mapping[str, Version]
    moved: Mapping[str, str]
    """For each file that a change has moved here, the path that it had."""

    def version_of(self, path: str) -> Version:
        return self.versions.get(path, OnDisk(path))


WORKING_TREE = State({}, {})


def with_change(files: Files, state: State, change: Change) -> State:
    """It blocks."""
    versions, moved = dict(state.versions), dict(state.moved)
    for path in change.edited:
        document = document_in(files, state, path)
        if document is None:
            raise ValueError(f"the text of {path} is not at hand, so it cannot be edited")
        versions[path] = "".join(each.new for each in change.stretches(path, document.text))
    for old, new in change.moved.items():
        versions[new], moved[new] = versions.get(old, OnDisk(old)), moved.pop(old, old)
    versions |= dict.fromkeys([*change.moved, *change.deleted], Unkept.ABSENT)
    return State(versions | dict(change.created), moved)


def document_in(files: Files, state: State, path: str) -> Document | None:
    """None if it has no such file, or its text is not at hand. It blocks."""
    version = state.version_of(path)
    if isinstance(version, str):
        return files.with_text(path, version)
    if isinstance(version, Unkept) or not os.path.isfile(version.path):
        return None
    on_disk = files.document(version.path)
    return on_disk if version.path == path else files.with_text(path, on_disk.text)


def is_source(files: Files, path: str) -> bool:
    return bool(files.is_code(path) or files.checkers_of(path)) and not os.path.islink(path)
