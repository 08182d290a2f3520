"""The steps that connect a program or undo that. Each changes one file of settings, and only by what is ours.

No program's own command is used for that, since each writes the whole file anew. Gemini CLI's even expands the
variables in it.
"""

import errno
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from dsh_lsp.agents.lines import is_blank
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.files import read_bytes, refuse_if_read_only, replace_text

T = TypeVar("T")

_MAX_BYTES = 256 << 20
_TRIES = 3


class FileEdit(NamedTuple):
    """`edit` is given the text as it is by then, which is empty for a file that is not there."""

    path: Path
    what: str
    edit: Callable[[str], str]

    def __str__(self) -> str:
        return f"change {self.path}: {self.what}"

    def rehearse(self) -> None:
        """Raise the `LspError` that taking it would."""
        read(self.path, self._edited)
        try:
            refuse_if_read_only(self.path)
            folder = next(filter(Path.exists, Path(os.path.realpath(self.path)).parents))
            if not os.access(folder, os.W_OK):
                raise OSError(errno.EACCES, f"{folder} is read-only")
        except OSError as error:
            raise self._unwritable(error.strerror) from None

    def take(self) -> None:
        """A program that is running may write the file meanwhile."""
        for _ in range(_TRIES):
            before, after = read(self.path, lambda text: (text, self._edited(text)))
            if read(self.path, str) == before:
                try:
                    return _write(Path(os.path.realpath(self.path)), after)
                except OSError as error:
                    raise self._unwritable(error.strerror) from None
        raise self._unwritable("another program keeps changing it")

    def _edited(self, text: str) -> str | None:
        """None if the file is to go, as we made it. One that was there and blank shows that by one more line break."""
        if is_blank(text) and self.path.exists():
            text += "\n"
        text = self.edit(text)
        if is_blank(text):
            return text.removesuffix("\n") if text else None
        return text

    def _unwritable(self, cause: str | None) -> LspError:
        return LspError(ErrorCode.CONFIG_INVALID, f"{self.path} cannot be written, and is left as it is: {cause}")


def _write(path: Path, text: str | None) -> None:
    """What is new belongs to the owner of its folder, also under `sudo`. Its program may come to keep secrets in it."""
    if text is None:
        path.unlink(missing_ok=True)
        return
    new = [each for each in (path, *path.parents) if not each.exists()]
    replace_text(path, text)
    if new and sys.platform != "win32":
        path.chmod(0o600)
        folder = new[-1].parent.stat()
        if os.geteuid() == 0 and folder.st_uid != 0:
            for each in new:
                os.chown(each, folder.st_uid, folder.st_gid)


def read(path: Path, understand: Callable[[str], T]) -> T:
    """`understand` raises `ValueError` for a text that it cannot parse."""
    try:
        return understand(read_bytes(path, _MAX_BYTES).decode() if os.path.exists(path) else "")
    except (OSError, ValueError) as error:
        cause = " ".join(str(getattr(error, "strerror", error)).split())[:300]
        raise LspError(ErrorCode.CONFIG_INVALID, f"{path} cannot be read, and is left as it is: {cause}") from None
