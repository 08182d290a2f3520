"""How a project runs a test file, by what its settings say. Nothing is run to learn it. All of it blocks."""

import json
import os
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from dsh_lsp.internal.paths import relative
from dsh_lsp.internal.programs import installed_program
from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.relocating.sheets import Snippet
from dsh_tool_lsp.code.languages.values import Declaration, Import


class RunnerCall(NamedTuple):
    """The command `words picks options`, for one file. Those that differ only in their `picks` are run as one."""

    folder: str
    """Where it is run. Its paths are from there."""
    words: tuple[str, ...]
    picks: tuple[str, ...]
    options: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    batch: str = ""
    """Keeps apart the files that the runner cannot be trusted to take together."""
    list_option: str = ""
    """For a runner that takes its picks in one word, with commas: what that word begins with."""
    caveat: str = ""
    part_of: "RunnerCall | None" = None
    """A command that runs these tests among others."""


class Specimen(NamedTuple):
    """What a file shows of how it is run."""

    path: str
    text: str
    imports: Sequence[Import]
    declarations: Sequence[Declaration]
    package: tuple[str, ...]
    matches: Sequence[Mapping[str, Snippet]]
    """Those of `runners.scm`."""

    def captured(self, capture: str) -> list[Snippet]:
        return sorted({each[capture] for each in self.matches if capture in each})

    def concrete_classes(self) -> list[str]:
        """Each `@class` that is not `@abstract`: the tests of such a one run only in its heirs."""
        return [each.text for each in self.captured("class") if each not in self.captured("abstract")]


SpecimenReader = Callable[[str], Specimen]


class Runners:
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        """None unless the project shows a command that runs the file's tests, or else fails."""
        return None


class SettingsTable:
    """A table of a settings file. What is missing, or is of another type than was asked for, is empty."""

    def __init__(self, value: object = None) -> None:
        self.entries: Mapping[str, Any] = value if isinstance(value, dict) else {}

    @classmethod
    def read(cls, folder: str, name: str) -> "SettingsTable":
        """TOML or JSON, by the name."""
        text = peek(os.path.join(folder, name)) or ""
        try:
            return cls(tomllib.loads(text) if name.endswith(".toml") else json.loads(text))
        except (ValueError, RecursionError):
            return cls()

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def __getitem__(self, key: str) -> "SettingsTable":
        return SettingsTable(self.entries.get(key))

    def string(self, key: str) -> str:
        value = self.entries.get(key)
        return value if isinstance(value, str) else ""

    def strings(self, key: str) -> list[str]:
        """One alone counts as a list."""
        value = self.entries.get(key)
        return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]

    def tables(self, key: str) -> list["SettingsTable"]:
        value = self.entries.get(key)
        return list(map(SettingsTable, value)) if isinstance(value, list) else []

    def is_off(self, key: str) -> bool:
        return self.entries.get(key) is False


def folder_with(names: Iterable[str], path: str, premises: Premises) -> str | None:
    """The nearest above a file, in the workspace, that has one of some files."""
    folders = premises.own_folders_above(path)
    return next((folder for folder in folders if any(premises.has(folder, each) for each in names)), None)


def path_argument(path: str, folder: str) -> str:
    """A file's name from a folder, such that no runner takes it for an option or a file of options."""
    name = relative(path, folder)
    return f"./{name}" if name.startswith(("-", "@", "+")) else name


def program_argument(path: str, folder: str) -> str:
    """A program's name from a folder, such that the shell does not look for it on PATH."""
    name = path_argument(path, folder)
    return (name if "/" in name else f"./{name}").replace("/", os.sep)


def is_on_path(program: str) -> bool:
    return installed_program(program, os.environ) is not None
