"""Finding a program by its name. The folder that we run in may be a stranger's, so it is never searched.

`shutil.which`, `CreateProcess` and `cmd.exe` all look there first on Windows.
"""

import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence

_STARTABLE = (".com", ".exe", ".bat", ".cmd")


def program_in(folders: Iterable[str], name: str) -> str | None:
    """Symlinks stay: a virtual environment's Python and a rustup proxy act on the name they are called by."""
    names = [name]
    if os.name == "nt" and not name.lower().endswith(_STARTABLE):
        names = [name + extension for extension in _STARTABLE]
    for folder in folders:
        for candidate in names:
            path = os.path.join(folder, candidate)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return os.path.abspath(path)
    return None


def path_entries(environment: Mapping[str, str]) -> list[str]:
    """An empty entry, which a stray separator makes, would stand for the current folder."""
    entries = os.get_exec_path(environment)
    if os.name == "nt":
        entries = [entry.strip('"') for entry in entries]
    return [entry for entry in entries if entry]


def installed_program(name: str, environment: Mapping[str, str]) -> str | None:
    """A program that no configuration names, such as git. Only the absolute entries of PATH count."""
    return program_in(filter(os.path.isabs, path_entries(environment)), name)


def command_line(words: Sequence[str]) -> str:
    """As it would be typed on this system."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
