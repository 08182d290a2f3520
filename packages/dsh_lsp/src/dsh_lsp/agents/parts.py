"""The parts of a connection. Each knows whether it is there, and the steps that add and remove it."""

import json
import os
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from attrs import frozen

from dsh_lsp.agents import jsonc
from dsh_lsp.agents.steps import FileEdit, read
from dsh_lsp.kit.errors import ErrorCode, LspError

NAME = "lsp"
AS_A_MODULE = ["-P", "-m", "dsh_lsp"]
_NAMES_US = re.compile(r"\bdsh[-_]lsp\b")


class Part(ABC):
    """Its methods raise `LspError` for settings that cannot be read. Only a step changes anything."""

    is_hook = False

    @abstractmethod
    def adding(self) -> Sequence[FileEdit]:
        """None if it is there as it should be."""

    @abstractmethod
    def removing(self) -> Sequence[FileEdit]:
        """None if it is not there."""

    def by_the_user(self) -> Sequence[str]:
        """What runs dsh-lsp here, and was not written by `connect`. It is never changed."""
        return []


class Notation:
    """How a file holds the server's entry. As it stands, this is JSON with comments."""

    def parse(self, text: str) -> Any:
        return jsonc.loads(text)

    def added(self, text: str, table: str, entry: Mapping[str, Any]) -> str:
        return jsonc.added(text, [table, NAME], entry)

    def updated(self, text: str, table: str, keys: Mapping[str, Any]) -> str:
        for key, value in keys.items():
            text = jsonc.replaced(text, [table, NAME, key], value)
        return text

    def removed(self, text: str, table: str) -> str:
        return jsonc.removed(text, [table, NAME])


JSON = Notation()


def _is_as_we_write_it(words: Sequence[str], arguments: Sequence[str]) -> bool:
    """The whole path of the program, wherever it was installed then, and nothing but the arguments."""
    if not words or not os.path.isabs(words[0]):
        return False
    is_the_program = Path(words[0]).stem.lower() == "dsh-lsp"
    return list(words[1:]) == [*([] if is_the_program else AS_A_MODULE), *arguments]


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
    """The MCP server. What the user has added to our entry stays, for as long as the entry does."""

    path: Path
    table: str
    entry: Mapping[str, Any]
    notation: Notation = JSON

    def adding(self) -> Sequence[FileEdit]:
        words, name = self._words(), f"{self.table}.{NAME}"
        if words is None:
            edit = partial(self.notation.added, table=self.table, entry=self.entry)
            return [FileEdit(self.path, f"add {name}: {json.dumps(self.entry)}", edit)]
        if not _NAMES_US.search(" ".join(words)):
            cause = f'{self.path} has another server named "{NAME}"; rename or remove that one first'
            raise LspError(ErrorCode.CONFLICT, cause)
        if _is_as_we_write_it(words, ["mcp"]) and not os.path.exists(words[0]):
            keys = {key: self.entry[key] for key in ("command", "args") if key in self.entry}
            edit = partial(self.notation.updated, table=self.table, keys=keys)
            return [FileEdit(self.path, f"set {json.dumps(keys)} in {name}", edit)]
        return []

    def removing(self) -> Sequence[FileEdit]:
        if not _is_as_we_write_it(self._words() or (), ["mcp"]):
            return []
        return [FileEdit(self.path, f"remove {self.table}.{NAME}", partial(self.notation.removed, table=self.table))]

    def by_the_user(self) -> Sequence[str]:
        is_theirs = _NAMES_US.search(" ".join(self._words() or ())) and not self.removing()
        return [f"{self.table}.{NAME} in {self.path}"] if is_theirs else []

    def _words(self) -> list[str] | None:
        entry = read(self.path, lambda text: member(self.notation.parse(text), self.table, NAME))
        if not isinstance(entry, Mapping):
            return None if entry is None else []
        parts = (each if isinstance(each, list) else [each] for each in (entry.get("command"), entry.get("args")))
        return [str(word) for each in parts for word in each if word]


class _Hook(NamedTuple):
    """One whose command runs `dsh-lsp hook`."""

    event: str
    matcher: str
    command: str
    keys: jsonc.Keys
    """What goes with it: its group, if that holds no other hook."""
    is_ours: bool


@frozen
class Hooks(Part):
    """In the shape that Claude Code began. Ours go last, as Codex knows an accepted hook by its position."""

    path: Path
    words: Sequence[str]
    matchers: Mapping[str, str]
    """For each event, the tools for which it counts."""
    timeout: int
    is_hook = True

    def adding(self) -> Sequence[FileEdit]:
        hooks, command = read(self.path, self._found), shlex.join(self.words)
        events = self._events_lacking(hooks)
        ours = [(each.event, each.command) for each in hooks if each.is_ours]
        if ours == [(event, command) for event in events]:
            return []
        return [FileEdit(self.path, f"run `{command}` on {', '.join(events)}", self._with_ours)]

    def removing(self) -> Sequence[FileEdit]:
        is_there = any(each.is_ours for each in read(self.path, self._found))
        return [FileEdit(self.path, "remove the hooks of dsh-lsp", self._without_ours)] if is_there else []

    def by_the_user(self) -> Sequence[str]:
        events = dict.fromkeys(each.event for each in read(self.path, self._found) if not each.is_ours)
        return [f"a hook for {event} in {self.path}" for event in events]

    def _events_lacking(self, hooks: Sequence[_Hook]) -> list[str]:
        """Those on which no command of the user's own runs ours, for the same tools."""
        served = {each.event for each in hooks if not each.is_ours and each.matcher in ("", self.matchers[each.event])}
        return [event for event in self.matchers if event not in served]

    def _found(self, text: str) -> list[_Hook]:
        document = jsonc.loads(text)
        return [hook for event in self.matchers for hook in self._of_event(event, member(document, "hooks", event))]

    def _of_event(self, event: str, groups: Any) -> Iterator[_Hook]:
        for number, group in enumerate(groups if isinstance(groups, list) else ()):
            hooks = member(group, "hooks")
            for index, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                command = str(member(hook, "command"))
                if _NAMES_US.search(command) and " ".join(self.words[-2:]) in command:
                    keys: list[str | int] = ["hooks", event, number]
                    keys += ["hooks", index] if len(hooks) > 1 else []
                    yield _Hook(event, group.get("matcher") or "", command, keys, self._is_ours(command))

    def _is_ours(self, command: str) -> bool:
        """A command that does anything more is the user's."""
        try:
            words = shlex.split(command)
        except ValueError:
            return False
        return shlex.join(words) == command and _is_as_we_write_it(words, self.words[-2:])

    def _without_ours(self, text: str) -> str:
        """The last that was added goes first."""
        while ours := [each for each in self._found(text) if each.is_ours]:
            text = jsonc.removed(text, ours[-1].keys)
        return text

    def _with_ours(self, text: str) -> str:
        text = self._without_ours(text)
        hook = {"type": "command", "command": shlex.join(self.words), "timeout": self.timeout}
        for event in self._events_lacking(self._found(text)):
            matcher = {"matcher": self.matchers[event]} if self.matchers[event] else {}
            text = jsonc.added(text, ["hooks", event, -1], matcher | {"hooks": [hook]})
        return text


@frozen
class Script(Part):
    """A file that is wholly ours, and says so in its first line."""

    path: Path
    text: str
    is_hook = True

    def adding(self) -> Sequence[FileEdit]:
        found = read(self.path, str)
        if found and not self.removing():
            raise LspError(ErrorCode.CONFLICT, f"{self.path} was not written by dsh-lsp; move it away first")
        return (
            [] if found == self.text else [FileEdit(self.path, "write the plugin for the hooks", lambda _: self.text)]
        )

    def removing(self) -> Sequence[FileEdit]:
        is_ours = read(self.path, str).splitlines()[:1] == self.text.splitlines()[:1]
        return [FileEdit(self.path, "remove the plugin for the hooks", lambda _: "")] if is_ours else []
