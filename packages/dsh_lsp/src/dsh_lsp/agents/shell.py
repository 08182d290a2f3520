"""Whether a shell command only reads, tests or checks. What is saved while such a one runs is mostly the user's.

A mistake either way costs little: the error is told all the same, and only its author is in doubt.
"""

import os
import shlex
from collections.abc import Sequence

_MAX_CHARACTERS = 2000
_SEPARATORS = {";", "&&", "||", "|", "|&", "(", ")"}
_HARMLESS_REDIRECTIONS = ("2>&1", "2>/dev/null", "&>/dev/null", ">/dev/null", "> /dev/null")
_READERS = {"cat", "cd", "diff", "echo", "grep", "head", "ls", "pwd", "rg", "sleep", "tail", "wc"}
_CHECKERS = {"jest", "mypy", "pytest", "unittest", "vitest"}
_GIT_S_READERS = {"blame", "diff", "grep", "log", "show", "status"}
_LAUNCHERS = {"cargo", "go", "make", "npm", "npx", "pnpm", "poetry", "python", "python3", "timeout", "uv", "yarn"}
_TASKS = {"test", "typecheck", "vet"}


def seldom_writes(command: str) -> bool:
    if len(command) > _MAX_CHARACTERS or "`" in command or "$(" in command:
        return False
    for redirection in _HARMLESS_REDIRECTIONS:
        command = command.replace(redirection, " ")
    lexer = shlex.shlex(command.replace("\n", " ; "), posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    parts: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word in _SEPARATORS:
                parts.append([])
            elif not word.strip(lexer.punctuation_chars):
                return False  # it redirects, or goes on in the background
            else:
                parts[-1].append(word)
    except ValueError:
        return False
    return any(parts) and all(map(_is_harmless, filter(None, parts)))


def _is_harmless(words: Sequence[str]) -> bool:
    """For one program with its arguments."""
    program = os.path.basename(words[0])
    if program in _LAUNCHERS:
        rest = [each for each in words[1:] if each not in ("run", "exec") and each[:1] != "-" and not each.isdigit()]
        return bool(rest) and (rest[0] in _TASKS or _is_harmless(rest))
    if program == "git":
        return not _GIT_S_READERS.isdisjoint(words[1:2])
    return program in _READERS or program in _CHECKERS
