"""Programs that a test describes: shell scripts, or batch files on Windows."""

import os
import shlex
import shutil
import subprocess
import sys

from tests.support.fake import SERVER

WINDOWS = os.name == "nt"


def running(*command):
    """The script that passes its arguments on to a command."""
    return f"{subprocess.list2cmdline(command)} %*" if WINDOWS else f'exec {shlex.join(command)} "$@"'


def saying(text, status=0):
    """The script that prints a line and ends: to standard error if it fails."""
    stream = " >&2" if status else ""
    return f"echo {text}{stream}\nexit /b {status}" if WINDOWS else f"echo {shlex.quote(text)}{stream}\nexit {status}"


def serving():
    """The script of a server that works."""
    command = [sys.executable, SERVER]
    return subprocess.list2cmdline(command) if WINDOWS else f"exec {shlex.join(command)}"


RUSTUP_PROXY = saying("error: Unknown binary 'rust-analyzer' in official toolchain 'stable'.", 1)
FAILING = saying("no", 1)


def write_program(path, script):
    """Return the file, which on Windows has an extension."""
    path = path.with_name(f"{path.name}.cmd") if WINDOWS else path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{'@echo off' if WINDOWS else '#!/bin/sh'}\n{script}\n")
    path.chmod(0o755)
    return path


def only_programs(folder, scripts, borrowed=()):
    """An environment whose PATH has these scripts, and the `borrowed` real programs."""
    (folder := folder / "bin").mkdir()
    for name, script in scripts.items():
        write_program(folder / name, script)
    for name in borrowed:
        (folder / name).symlink_to(shutil.which(name))
    return os.environ | {"PATH": str(folder)}
