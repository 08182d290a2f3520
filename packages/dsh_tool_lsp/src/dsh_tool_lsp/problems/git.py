"""What differs from a commit. The commands only read, so the files, the index and the stash stay as they are."""

import io
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.internal.programs import installed_program

_SUBMODULE, _SYMLINK = "160000", "120000"


class Differences(NamedTuple):
    """Paths are absolute. A file that the commit lacks has no blob."""

    blobs: dict[str, str | None]
    submodules: list[str]


class Git:
    """All of it blocks."""

    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder, self._seconds = folder, seconds
        self._program = installed_program("git", os.environ)

    def obstacle(self) -> str | None:
        """Why this folder has nothing to be compared with."""
        if self._program is None:
            return "git is not on PATH"
        done = self._attempt(["rev-parse", "--is-inside-work-tree"])
        if b"not a git repository" in done.stderr or done.stdout.startswith(b"false"):
            return "the workspace is in no git repository"
        return f"git fails here ({_words(done)})" if done.returncode else None

    def commit(self, revision: str) -> str | None:
        done = self._attempt(["rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"])
        return None if done.returncode else done.stdout.decode().strip()

    def differences(self, commit: str) -> Differences:
        """Staged or not. `git diff` would write the index, so its plumbing is used."""
        compare = ["diff-index", "-z", "--relative", "--no-renames", "--no-ext-diff", "--no-textconv", commit]
        in_content = {row.split("\t", 2)[2] for row in self._rows(*compare, "--numstat", "--")}
        found, rows = Differences({}, []), self._rows(*compare, "--raw", "--no-abbrev", "--")
        for head, name in zip(rows[::2], rows[1::2], strict=True):
            old_mode, new_mode, blob, _, status = head.removeprefix(":").split()
            if _SUBMODULE in (old_mode, new_mode):
                found.submodules.append(self._path(name))
            elif (name in in_content or status != "M") and _SYMLINK not in (old_mode, new_mode):
                found.blobs[self._path(name)] = blob if blob.strip("0") else None
        for name in self._rows("ls-files", "-z", "--others", "--exclude-standard"):
            found.blobs.setdefault(self._path(name), None)
        return found

    def texts(self, blobs: Sequence[str]) -> list[str]:
        output, texts = io.BytesIO(self._run(["cat-file", "--batch"], "".join(f"{each}\n" for each in blobs))), []
        for blob in blobs:
            size = output.readline().split()[-1]
            if not size.isdigit():
                raise LspError(ErrorCode.UNAVAILABLE, f"git does not have the old text {blob}; fetch it first")
            texts.append(output.read(int(size) + 1)[:-1].decode("utf-8-sig", "replace"))
        return texts

    def _path(self, name: str) -> str:
        return os.path.normpath(os.path.join(self._folder, name))

    def _rows(self, *words: str) -> list[str]:
        return os.fsdecode(self._run(words)).split("\0")[:-1]

    def _run(self, words: Sequence[str], given: str = "") -> bytes:
        done = self._attempt(words, given)
        if done.returncode:
            raise LspError(ErrorCode.UNAVAILABLE, f"`git {words[0]}` failed: {_words(done)}")
        return done.stdout

    def _attempt(self, words: Sequence[str], given: str = "") -> "subprocess.CompletedProcess[bytes]":
        """A repository's configuration may name a program as its file monitor, so that is off."""
        assert self._program
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        try:
            return subprocess.run(
                [self._program, "-c", "core.fsmonitor=false", *words],
                cwd=self._folder,
                env=inherited | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"},
                input=given.encode(),
                capture_output=True,
                timeout=self._seconds,
            )
        except subprocess.TimeoutExpired:
            raise LspError(ErrorCode.TIMEOUT, f"`git {words[0]}` did not finish in time; call again") from None
        except (OSError, ValueError) as error:
            raise LspError(ErrorCode.UNAVAILABLE, f"`git {words[0]}` could not be run: {error}") from None


def _words(done: "subprocess.CompletedProcess[bytes]") -> str:
    return " ".join(done.stderr.decode(errors="replace").split())[:300]
