"""The scripts of a package.json, as the single commands that they come to."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from dsh_tool_lsp.code.languages.runners import SettingsTable

_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_SEQUENCERS = ("run-s", "run-p", "npm-run-all", "npm-run-all2", "concurrently")
_PASSERS = ("cross-env", "env", "export", "npx", "bunx")
"""They set variables or find a program, and do nothing else."""
_MOST_COMMANDS = 200


class ScriptStep(NamedTuple):
    script: str
    """The name of the innermost one that it is a part of."""
    folder: str
    words: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()


class PackageScripts:
    def __init__(self, folder: str, manifest: SettingsTable) -> None:
        self._folder, self._scripts, self._left = folder, manifest["scripts"], 0

    def for_tests(self) -> list[str]:
        """`test` is the first. One for debugging is left out: it may start the runner in any way."""
        names = [each for each in self._scripts.entries if re.search(r"test|spec|e2e|unit|jest|mocha", each)]
        names = [each for each in names if not re.search(r"^pre|^post|debug|inspect", each)]
        return sorted(names, key=lambda each: each != "test")

    def steps(self, name: str) -> list[ScriptStep]:
        self._left = _MOST_COMMANDS  # scripts may call each other without end
        return list(self._of_script(ScriptStep(name, self._folder)))

    def _of_script(self, call: ScriptStep) -> Iterator[ScriptStep]:
        """The call's words are added to the script's last command."""
        if f"pre{call.script}" in self._scripts:
            yield from self._of_script(call._replace(script=f"pre{call.script}", words=()))
        commands, folder, exported = _commands(self._scripts.string(call.script)), self._folder, call.variables
        for words in commands:
            self._left -= 1
            if self._left < 0:
                return
            variables, rest = _without_preamble([*words, *(call.words if words is commands[-1] else ())])
            if not rest:
                exported = (*exported, *variables)
            elif rest[0] == "cd":
                folder = os.path.normpath(os.path.join(folder, rest[-1]))
            elif calls := self._called_by(rest):
                for name, arguments in calls if folder == self._folder else ():
                    yield from self._of_script(ScriptStep(name, folder, arguments, (*exported, *variables)))
            else:
                is_a_binary = rest[0] in ("yarn", "pnpm")
                yield ScriptStep(call.script, folder, tuple(rest[is_a_binary:]), (*exported, *variables))

    def _called_by(self, words: Sequence[str]) -> list[tuple[str, tuple[str, ...]]]:
        """The scripts that a command runs, each with its arguments."""
        if words[0] in _SEQUENCERS:
            patterns = [re.sub(r"^(npm|pnpm|yarn)(:| (run )?)", "", each) for each in words[1:]]
            return [(name, ()) for each in patterns for name in self._scripts.entries if fnmatchcase(name, each)]
        is_a_call = words[0] in _MANAGERS and list(words[:2]) != ["bun", "test"]
        if is_a_call or list(words[:2]) == ["node", "--run"]:
            rest = [each for each in words[1:] if each not in ("run", "run-script", "--run", "-s", "--silent", "--")]
            if rest and rest[0] in self._scripts:
                return [(rest[0], tuple(rest[1:]))]
        return []


def _commands(script: str) -> list[list[str]]:
    """Without what they redirect."""
    reader = shlex.shlex(script, posix=True, punctuation_chars=True)
    reader.whitespace_split, reader.commenters = True, ""
    try:
        tokens = iter(list(reader))
    except ValueError:
        return []
    commands: list[list[str]] = [[]]
    for token in tokens:
        if token in ("&&", "||", ";", "|", "&"):
            commands.append([])
        elif token in (">", ">>", ">&", "&>", "<"):
            if commands[-1][-1:] == ["2"]:
                commands[-1].pop()
            next(tokens, None)
        else:
            commands[-1].append(token)
    return [each for each in commands if each]


def _without_preamble(words: list[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """The variables that a command sets, and its words from the program on."""
    variables = []
    while words:
        if assignment := re.fullmatch(r"(?s)([A-Za-z_]\w*)=(.*)", words[0]):
            own_value = re.sub(r"\$NODE_OPTIONS\b|\$\{NODE_OPTIONS\}", "", assignment[2])  # most users have none
            variables.append((assignment[1], own_value.strip()))
        elif words[0] in _MANAGERS and words[1:2] == ["exec"]:
            words = words[1:]
        elif words[0] not in (*_PASSERS, "--", "--no-install", "--yes", "-y"):
            break
        words = words[1:]
    return variables, words
