"""The steps that connect a program or undo that: a command of its own to run, or a file of settings to change."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from dsh_lsp.internal.programs import command_line, installed_program
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.files import read_bytes, replace_text

T = TypeVar("T")

_MAX_BYTES = 256 << 20
_COMMAND_SECONDS = 120


class Run(NamedTuple):
    words: Sequence[str]

    def __str__(self) -> str:
        return f"run `{command_line(self.words)}`"

    def take(self) -> None:
        """In an empty folder, so that no project's settings have a say."""
        program = installed_program(self.words[0], os.environ)
        if program is None:
            raise LspError(ErrorCode.EXECUTABLE_NOT_FOUND, f"{self.words[0]} is not on PATH")
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                done = subprocess.run(
                    [program, *self.words[1:]], cwd=folder, input=b"", capture_output=True, timeout=_COMMAND_SECONDS
                )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise LspError(ErrorCode.UNAVAILABLE, f"could not {self}: {error}") from None
        if done.returncode:
            said = " ".join((done.stderr or done.stdout).decode(errors="replace").split())[-400:]
            raise LspError(ErrorCode.UNAVAILABLE, f"could not {self}: {said}")


class FileEdit(NamedTuple):
    """`edit` is given the text as it is by then, which is empty for a file that is not there."""

    path: Path
    what: str
    edit: Callable[[str], str]

    def __str__(self) -> str:
        return f"change {self.path}: {self.what}"

    def take(self) -> None:
        """A file that is left with nothing goes."""
        text = read(self.path, self.edit)
        try:
            if text.strip("{} \t\r\n") or self.path.is_symlink():
                replace_text(self.path, text)
            else:
                self.path.unlink(missing_ok=True)
        except OSError as error:
            raise LspError(ErrorCode.CONFIG_INVALID, f"{self.path} cannot be written: {error.strerror}") from None


Step = Run | FileEdit


def read(path: Path, understand: Callable[[str], T]) -> T:
    """`understand` raises `ValueError` for a text that it cannot parse."""
    try:
        return understand(read_bytes(path, _MAX_BYTES).decode() if os.path.exists(path) else "")
    except (OSError, ValueError) as error:
        cause = " ".join(str(getattr(error, "strerror", error)).split())[:300]
        raise LspError(ErrorCode.CONFIG_INVALID, f"{path} cannot be read, and is left as it is: {cause}") from None
