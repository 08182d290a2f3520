"""The parts of a connection. Each knows whether it is there, and the steps that add and remove it."""

import json
import os
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from attrs import frozen

from dsh_lsp.agents import jsonc
from dsh_lsp.agents.steps import FileEdit, Run, Step, read
from dsh_lsp.kit.errors import ErrorCode, LspError

NAME = "lsp"
_OURS = re.compile(r"\bdsh[-_]lsp\b")


class Part(ABC):
    """Its methods raise `LspError` for settings that cannot be read. Only a step changes anything."""

    is_hook = False

    @abstractmethod
    def adding(self) -> Sequence[Step]:
        """None if it is there as it should be."""

    @abstractmethod
    def removing(self) -> Sequence[Step]:
        """None if it is not there."""


def from_json(text: str) -> Any:
    return jsonc.loads(_or_empty(text))


def _or_empty(text: str) -> str:
    return text if text.strip("\ufeff \t\r\n") else "{}\n"


def member(document: Any, *keys: str) -> Any:
    """None if it is not there."""
    for depth, key in enumerate(keys):
        if not isinstance(document, Mapping):
            raise ValueError(f"{'.'.join(keys[:depth]) or 'the whole file'} is of an unexpected type")
        if (document := document.get(key)) is None:
            return None
    return document


@frozen
class Registration(Part):
    """The MCP server. An entry of ours that the user has changed stays, as long as its program is there."""

    path: Path
    table: str
    add: Step
    remove: Step
    parse: Callable[[str], Any] = from_json

    def adding(self) -> Sequence[Step]:
        words = self._words()
        if words is None:
            return [self.add]
        if not _OURS.search(" ".join(words)):
            cause = f'{self.path} has another server named "{NAME}"; rename or remove that one first'
            raise LspError(ErrorCode.CONFLICT, cause)
        return [self.remove, self.add] if os.path.isabs(words[0]) and not os.path.exists(words[0]) else []

    def removing(self) -> Sequence[Step]:
        return [self.remove] if _OURS.search(" ".join(self._words() or ())) else []

    def _words(self) -> list[str] | None:
        entry = read(self.path, lambda text: member(self.parse(text), self.table, NAME))
        if not isinstance(entry, Mapping):
            return None if entry is None else []
        parts = (each if isinstance(each, list) else [each] for each in (entry.get("command"), entry.get("args")))
        return [str(word) for each in parts for word in each if word]


def by_command(path: Path, table: str, add: Sequence[str], remove: Sequence[str]) -> Registration:
    return Registration(path, table, Run(add), Run(remove))


def in_json(path: Path, table: str, entry: Mapping[str, Any]) -> Registration:
    keys = table, NAME
    add = FileEdit(
        path, f"add {table}.{NAME}: {json.dumps(entry)}", lambda text: jsonc.added(_or_empty(text), keys, entry)
    )
    return Registration(path, table, add, FileEdit(path, f"remove {table}.{NAME}", partial(jsonc.removed, keys=keys)))


@frozen
class Hooks(Part):
    """In the shape that Claude Code began. Ours go last, as Codex knows an accepted hook by its position."""

    path: Path
    words: Sequence[str]
    matchers: Mapping[str, str]
    """For each event, the tools after which it counts."""
    timeout: int
    is_hook = True

    def adding(self) -> Sequence[Step]:
        found = read(self.path, lambda text: [(keys[1], command) for keys, command in self._ours(text)])
        wanted = [(event, shlex.join(self.words)) for event in self.matchers]
        if sorted(found) == sorted(wanted):
            return []
        read(self.path, self._with_ours)
        return [FileEdit(self.path, f"run `{wanted[0][1]}` on {', '.join(self.matchers)}", self._with_ours)]

    def removing(self) -> Sequence[Step]:
        is_there = read(self.path, lambda text: any(self._ours(text)))
        return [FileEdit(self.path, "remove the hooks of dsh-lsp", self._without_ours)] if is_there else []

    def _ours(self, text: str) -> Iterator[tuple[jsonc.Keys, str]]:
        """Where each lies, with its command. A group that holds no other hook goes whole."""
        document = from_json(text)
        for event in self.matchers:
            groups = member(document, "hooks", event)
            for number, group in enumerate(groups if isinstance(groups, list) else ()):
                hooks = member(group, "hooks")
                for index, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                    command = str(member(hook, "command"))
                    if _OURS.search(command) and command.endswith(" ".join(self.words[-2:])):
                        yield ("hooks", event, number, *(("hooks", index) if len(hooks) > 1 else ())), command

    def _without_ours(self, text: str) -> str:
        while found := next(self._ours(text), None):
            text = jsonc.removed(text, found[0])
        return text

    def _with_ours(self, text: str) -> str:
        text = self._without_ours(_or_empty(text))
        hook = {"type": "command", "command": shlex.join(self.words), "timeout": self.timeout}
        for event, matcher in self.matchers.items():
            text = jsonc.added(
                text, ["hooks", event, -1], ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}
            )
        return text


@frozen
class Script(Part):
    """A file that is wholly ours, and says so in its first line."""

    path: Path
    text: str
    is_hook = True

    def adding(self) -> Sequence[Step]:
        found = read(self.path, str)
        if found and not self.removing():
            raise LspError(ErrorCode.CONFLICT, f"{self.path} was not written by dsh-lsp; move it away first")
        return (
            [] if found == self.text else [FileEdit(self.path, "write the plugin for the hooks", lambda _: self.text)]
        )

    def removing(self) -> Sequence[Step]:
        is_ours = read(self.path, str).splitlines()[:1] == self.text.splitlines()[:1]
        return [FileEdit(self.path, "remove the plugin for the hooks", lambda _: "")] if is_ours else []
