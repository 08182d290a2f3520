"""The command lines that a project's own files hold. They are only read, and never given to a shell."""

import os
import re
import shlex
from collections.abc import Iterator

_ENDS_A_COMMAND = re.compile(r"[;&|<>()]+")
_CHECKS_NOTHING = frozenset(["--version", "--help", "--init"])
_RUNNERS = frozenset(
    [
        "run",
        "exec",
        "x",
        "npx",
        "bunx",
        "uvx",
        "uv",
        "poetry",
        "pdm",
        "hatch",
        "pipenv",
        "pnpm",
        "yarn",
        "npm",
        "bun",
        "python",
        "python3",
    ]
)


def runs_of(program: str, text: str) -> Iterator[list[str]]:
    """The arguments of each command that runs a program, by itself or through a runner such as `npx` or `uv run`."""
    for line in text.replace("\\\n", " ").splitlines():
        for words in _commands_in(line) if program in line else ():
            names = [os.path.basename(word).lstrip("@") for word in words]
            at = names.index(program) if program in names else None
            if at is not None and all(map(_only_leads_in, names[:at])) and _CHECKS_NOTHING.isdisjoint(words):
                yield words[at + 1 :]


def _only_leads_in(word: str) -> bool:
    """An option, a variable, or a key of the file that holds the command."""
    return word in _RUNNERS or word in ("run:", "entry:", "commands", "script:") or word.startswith("-") or "=" in word


def _commands_in(line: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = [*lexer, ";"]
    except ValueError:  # a quote that is not closed
        return
    command = list[str]()
    for word in words:
        if _ENDS_A_COMMAND.fullmatch(word):
            yield command
            command = []
        else:
            command.append(word)
