"""A PATH that holds only the programs that a test describes."""

import os
import shlex
import shutil
import sys

from tests.support.fake import SERVER

RUSTUP_PROXY = "echo \"error: Unknown binary 'rust-analyzer' in official toolchain 'stable'.\" >&2; exit 1"


def serving():
    """The shell command of a server that works."""
    return f"exec {shlex.join([sys.executable, SERVER])}"


def only_programs(folder, scripts, borrowed=()):
    """An environment whose PATH has these shell scripts, and the `borrowed` real programs."""
    (folder := folder / "bin").mkdir()
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    for name in borrowed:
        (folder / name).symlink_to(shutil.which(name))
    return os.environ | {"PATH": str(folder)}
