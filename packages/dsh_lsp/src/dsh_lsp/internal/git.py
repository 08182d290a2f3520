"""The one way in which git is run. It reads, runs no program that a configuration names, and fetches nothing."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from os import PathLike

from dsh_lsp.internal.programs import installed_program
from dsh_lsp.internal.variables import scrubbed

_SECONDS = 30
# These say which configuration counts, and so hold `safe.directory`. Other `GIT_` variables name another repository.
_KEPT = re.compile(
    r"GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM|PARAMETERS|COUNT|(KEY|VALUE)_\d+)|CEILING_DIRECTORIES|EXEC_PATH)"
)
_FIXED = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_SETTINGS = {"core.fsmonitor": "false", "core.hooksPath": os.devnull, "safe.bareRepository": "explicit"}


class GitFailed(Exception):
    """The text says why, in one line."""


def run_git(
    folder: str | PathLike[str],
    words: Sequence[str],
    *,
    given: bytes = b"",
    seconds: float = _SECONDS,
    settings: Mapping[str, str] | None = None,
    index: str | None = None,
) -> bytes:
    """Its output, or `GitFailed`. It blocks. A command that reads files' content needs `without_filters`.

    `index` is a file of ours that it uses in place of the repository's own.
    """
    program = installed_program("git", os.environ)
    if program is None:
        raise GitFailed("git is not on PATH")
    environment = _environment({**_SETTINGS, **(settings or {})})
    if index:
        environment["GIT_INDEX_FILE"] = index
    try:
        done = subprocess.run(
            [program, *words], cwd=folder, env=environment, input=given, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise GitFailed(f"`git {words[0]}` did not finish in time") from None
    except (OSError, ValueError) as error:
        raise GitFailed(f"`git {words[0]}` could not be run: {error}") from None
    if done.returncode:
        raise GitFailed(f"`git {words[0]}` failed: {' '.join(done.stderr.decode(errors='replace').split())[:400]}")
    return done.stdout


def rows_of(output: bytes) -> list[str]:
    """For a command that was given `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def without_filters(folder: str | PathLike[str]) -> dict[str, str]:
    """The settings that turn off each filter which git knows here, such as LFS's."""
    names = rows_of(run_git(folder, ["config", "--list", "--name-only", "-z"]))
    drivers = {name.rpartition(".")[0] for name in names if name.startswith("filter.")}
    off = {"clean": "", "smudge": "", "process": "", "required": "false"}
    return {f"{driver}.{key}": value for driver in drivers for key, value in off.items()}


def _environment(settings: Mapping[str, str]) -> dict[str, str]:
    """Settings go as `git -c` would pass them on. They come last, and so win over the user's."""
    inherited = {name: value for name, value in scrubbed(os.environ).items() if not name.startswith("GIT_")}
    kept = {name: value for name, value in os.environ.items() if _KEPT.fullmatch(name)}
    pairs = [f"{_quoted(key)}={_quoted(value)}" for key, value in settings.items()]
    parameters = " ".join([kept.get("GIT_CONFIG_PARAMETERS", ""), *pairs]).strip()
    return {**inherited, **kept, **_FIXED, "GIT_CONFIG_PARAMETERS": parameters}


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"
