"""What differs from a commit. The commands only read, so the files, the index and the stash stay as they are."""

import hashlib
import io
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.disk import PACKAGE_FOLDERS
from dsh_lsp.internal.git import GitFailed, rows_of, run_git, without_filters
from dsh_lsp.internal.paths import as_on_disk
from dsh_lsp.internal.repositories import git_folder, is_top
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.threads import Checkpoint
from dsh_lsp.kit.workspace import is_worktree
from dsh_tool_lsp.states.sameness import Sameness

_SUBMODULE, _SYMLINK = "160000", "120000"
_PLAIN, _SKIPPED, _UNTRACKED = "H", "S", "?"  # tags of `git ls-files -v`, in lower case if assumed unchanged
_MAX_COMPARED_BYTES = 64 << 20
_WITHOUT_PACKAGES = ["--exclude-standard", *(f"--exclude={name}/" for name in PACKAGE_FOLDERS)]
# With an index of ours, git must write nothing beside it, and leave no file out.
_OWN_INDEX = {"core.splitIndex": "false", "core.sparseCheckout": "false", "index.sparse": "false"}


class Entry(NamedTuple):
    mode: str
    id: str

    @property
    def is_symlink(self) -> bool:
        return self.mode == _SYMLINK


class Commit(NamedTuple):
    """Of the repository whose working tree is at `top`. All methods block, and may raise `GitFailed`."""

    top: Path
    id: str

    @classmethod
    def named(cls, top: Path, revision: str) -> "Commit | None":
        try:
            words = ["rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"]
            return cls(top, run_git(top, words).decode().strip())
        except GitFailed:
            return None

    def began(self, *, is_head: bool) -> int:
        """In nanoseconds: when the working tree came to this commit, or else when that was made."""
        if is_head:
            with suppress(OSError):
                return (git_folder(self.top) / "logs" / "HEAD").stat().st_mtime_ns
        return int(run_git(self.top, ["rev-list", "-1", "--timestamp", self.id]).split()[0]) * 10**9

    def leads_to(self, revision: str) -> bool:
        try:
            run_git(self.top, ["merge-base", "--is-ancestor", self.id, revision])
        except GitFailed:
            return False
        return True

    def files(self) -> dict[str, Entry]:
        """By git's names for them. A submodule is none."""
        return {name: entry for name, entry in _entries(self).items() if entry.mode != _SUBMODULE}

    def sizes(self, blobs: Sequence[str]) -> dict[str, int]:
        asked = "".join(f"{each}\n" for each in blobs).encode()
        rows = run_git(self.top, ["cat-file", "--batch-check"], given=asked).splitlines() if blobs else []
        return {blob: _size_in(row, blob) for blob, row in zip(blobs, rows, strict=True)}

    def texts(self, blobs: Sequence[str]) -> list[str]:
        return [each.decode("utf-8-sig", "replace") for each in self.contents(blobs)]

    def contents(self, blobs: Sequence[str]) -> Iterator[bytes]:
        asked = "".join(f"{each}\n" for each in blobs).encode()
        output = io.BytesIO(run_git(self.top, ["cat-file", "--batch"], given=asked))
        for blob in blobs:
            size = _size_in(output.readline(), blob)
            yield output.read(size + 1)[:-1]

    def ignored(self) -> list[str]:
        """What the working tree has and git ignores. A folder stands for all that it holds."""
        words = ["ls-files", "-z", "--others", "--ignored", "--directory", *_WITHOUT_PACKAGES]
        return [self.path_of(name) for name in rows_of(run_git(self.top, words))]

    def write_to(self, folder: str, index: str, names: Sequence[str]) -> None:
        """`index` is a new file that git may use."""
        settings = without_filters(self.top) | _OWN_INDEX
        run_git(self.top, ["read-tree", self.id], settings=settings, index=index)
        words = ["checkout-index", "-z", "--stdin", f"--prefix={Path(folder).as_posix()}/"]
        run_git(self.top, words, given=os.fsencode("\0".join([*names, ""])), settings=settings, index=index)

    def path_of(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.top, name))


class Uncommitted(NamedTuple):
    """For one repository, by absolute path."""

    commit: Commit
    blobs: dict[str, str | None]
    """The files that differ. One that the commit lacks has no blob."""
    left_out: set[str]
    """Those that a sparse checkout has not put on disk."""


def uncommitted(commit: Commit, check: Checkpoint, pinned: Collection[Commit] = ()) -> Iterator[Uncommitted]:
    """Staged or not, and whatever git was told to assume. The repository comes first, and then those within it.

    One of those that is no submodule is compared with its `HEAD`, unless another commit of it is `pinned`.
    """
    entries, top = _entries(commit), commit.top
    # `git diff` would write the index. In a submodule, git would run with that one's filters.
    compare = ["diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=all", commit.id, "--"]
    suspects = set(rows_of(run_git(top, compare, settings=without_filters(top))))
    found = Uncommitted(commit, {}, set())
    for row in rows_of(run_git(top, ["ls-files", "-z", "-v", "--cached", "--others", *_WITHOUT_PACKAGES])):
        tag, name = row[0], row[2:].rstrip("/")
        if tag.upper() == _SKIPPED and not os.path.lexists(commit.path_of(name)):
            found.left_out.add(commit.path_of(name))
        elif tag == _UNTRACKED and name not in entries and name.isascii() and not row.endswith("/"):
            found.blobs[commit.path_of(name)] = None  # git has just seen this file, and spells it as the disk does
        elif tag != _PLAIN or name not in entries:
            suspects.add(name)
    suspects.update(name for name, entry in entries.items() if entry.mode == _SUBMODULE)
    inner = []
    with closing(Sameness(f"{top} with a commit")) as sameness:
        for name in sorted(suspects):
            check()
            path, entry = commit.path_of(name), entries.get(name)
            if entry and entry.mode == _SUBMODULE:
                inner.append(Commit(Path(path), entry.id) if is_top(path) else None)
            elif entry is None and is_top(path):
                earlier = next((each for each in pinned if each.top == Path(path)), None)
                inner.append(None if is_worktree(path) else earlier or Commit.named(Path(path), "HEAD"))
            elif path not in found.left_out and _differs(path, entry, sameness):
                path = as_on_disk(path)
                found.blobs[path] = entry.id if entry else found.blobs.get(path)
    yield found
    for each in filter(None, inner):
        yield from uncommitted(each, check, pinned)


@lru_cache(maxsize=8)
def _entries(commit: Commit) -> Mapping[str, Entry]:
    rows = (row.split("\t", 1) for row in rows_of(run_git(commit.top, ["ls-tree", "-r", "-z", commit.id])))
    return {name: Entry(*head.split()[::2]) for head, name in rows}


def _size_in(row: bytes, blob: str) -> int:
    size = row.split()[-1]
    if not size.isdigit():
        raise GitFailed(f"git does not have the old text {blob}; fetch it first")
    return int(size)


def _differs(path: str, entry: Entry | None, sameness: Sameness) -> bool:
    if entry is None:
        return os.path.lexists(path)
    if os.path.islink(path):
        return not _holds_blob(path, entry.id)
    return not sameness.holds(path, entry.id, partial(_holds_blob, path, entry.id))


def _holds_blob(path: str, blob: str) -> bool:
    """git may have changed the line endings when it checked the file out."""
    try:
        content = os.fsencode(os.readlink(path)) if os.path.islink(path) else read_bytes(path, _MAX_COMPARED_BYTES)
    except OSError:
        return False
    forms = {content, content.replace(b"\r\n", b"\n")}
    return any(blob_id(each, like=blob) == blob for each in forms)


def blob_id(content: bytes, like: str = "") -> str:
    """`like` is any id of the same repository, whose length tells the kind of hash."""
    algorithm = "sha256" if len(like) > 40 else "sha1"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(content), content)).hexdigest()
