"""The checkers that a project's settings show it to run, for `init` and `doctor`."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.commands import CHECKER_HOST
from dsh_lsp.internal.programs import command_line
from dsh_lsp.kit.routing import extension_of
from dsh_lsp_stdio.commands.survey import PROJECT_BINS
from dsh_lsp_stdio.entry.launch import find_program
from dsh_lsp_stdio.servers.catalogue import checkers
from dsh_lsp_stdio.servers.checker import Checker


class Lacking(NamedTuple):
    """A checker that the project runs, and that no entry stands for."""

    kind: type[Checker]
    command: str | None
    """None if it is not installed."""
    arguments: list[str]

    @property
    def line(self) -> str:
        return command_line([self.command or self.kind.name, *self.arguments])

    @property
    def entry(self) -> dict[str, Any]:
        assert self.kind.language
        entry = {"host": CHECKER_HOST, "command": self.command, "args": self.arguments}
        return entry | {"extensionToLanguage": dict(self.kind.language.extensions)}


async def lacking_checkers(workspace: Path, files: Sequence[str], entries: Mapping[str, Any]) -> list[Lacking]:
    """The project's own program goes before one on PATH, since its version is the one that the project gates on."""
    lacking = []
    for kind in checkers():
        extensions = kind.language.extensions if kind.language else {}
        if not any(extension_of(file, extensions) for file in files) or _has_entry(kind, entries):
            continue
        arguments = await asyncio.to_thread(kind.arguments_in, workspace, files)
        if arguments is not None:
            commands = (*(f"{folder}/{kind.name}" for folder in PROJECT_BINS), kind.name)
            found = next((each for each in commands if find_program(each, workspace, os.environ)), None)
            lacking.append(Lacking(kind, found, arguments))
    return lacking


def _has_entry(kind: type[Checker], entries: Mapping[str, Any]) -> bool:
    """One that is switched off is a choice too, and so is another checker of the language."""
    assert kind.language
    others = (each for each in entries.values() if isinstance(each, dict) and each.get("host") == CHECKER_HOST)
    written = (each["extensionToLanguage"] for each in others if isinstance(each.get("extensionToLanguage"), dict))
    return kind.name in entries or any(kind.language.extensions.keys() & each.keys() for each in written)
