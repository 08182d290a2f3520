"""A workspace as it was at some moment: all of its files or, in a repository, those that differed from `HEAD`.

Each has its stamp, by which a change is seen. Only one that a checker reads has its text too. All of it blocks.
"""

import gzip
import json
import os
import stat
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.disk import is_recent, stamp_from
from dsh_lsp.internal.cache import draft_folder
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.states.git import Commit
from dsh_tool_lsp.states.room import MAX_FILE_BYTES
from dsh_tool_lsp.states.sameness import Sameness
from dsh_tool_lsp.states.texts import KeptTexts, content_digest, keep_texts, renew_texts


class Kept(NamedTuple):
    """A file that was not there has none of these."""

    stamp: int | None = None
    digest: str = ""
    """Of its text, if that is kept."""
    link: str = ""
    """Where it led, if it was a symlink."""

    @property
    def was_there(self) -> bool:
        return bool(self.stamp or self.link)


class Snapshot(NamedTuple):
    began: int
    """In nanoseconds."""
    commits: list[Commit]
    """The repository's comes first, and then those of the repositories within it."""
    files: dict[str, Kept]

    def with_files(self, paths: Collection[str], is_copied: Callable[[str], bool], check: Checkpoint) -> "Snapshot":
        """As they are now. It may raise `OSError`."""
        files = {}
        for path in paths:
            check()
            files[path] = _as_it_is(path)
        copied = [path for path, kept in files.items() if kept.stamp and is_copied(path)]
        files |= {path: files[path]._replace(digest=digest) for path, digest in keep_texts(copied, check).items()}
        return self._replace(files=self.files | files)

    @classmethod
    def saved_at(cls, path: Path) -> "Snapshot | None":
        try:
            began, commits, files = json.loads(gzip.decompress(path.read_bytes()))
            kept = {path: Kept(*each) for path, each in files.items()}
            return cls(began, [Commit(Path(top), id) for top, id in commits], kept)
        except (OSError, EOFError, zlib.error, ValueError, TypeError):
            return None

    def save(self, path: Path) -> None:
        """It may raise `OSError`."""
        text = json.dumps([self.began, [(str(top), id) for top, id in self.commits], self.files])
        with draft_folder() as draft:
            (draft / path.name).write_bytes(gzip.compress(text.encode(), 1))
            os.replace(draft / path.name, path)

    def is_whole(self) -> bool:
        """Whether the cache still has its texts, and git its commit."""
        texts = KeptTexts()
        has_texts = all(texts.size_of(each.digest) is not None for each in self.files.values() if each.digest)
        return has_texts and all(Commit.named(*each) for each in self.commits[:1])

    def renew(self) -> None:
        """Its texts are kept for as long as it is used."""
        if digests := {each.digest for each in self.files.values() if each.digest}:
            renew_texts(digests)

    def differing(self, top: Path, present: Iterable[str], check: Checkpoint) -> Iterator[str]:
        """`present` are all of today's files. In a repository, git must say which of the others differ."""
        with closing(Sameness(f"{top} with a snapshot")) as sameness:
            for path, kept in self.files.items():
                check()
                if not self._is_as_it_was(path, kept, sameness):
                    yield path
        if not self.commits:
            yield from (path for path in present if path not in self.files)

    def _is_as_it_was(self, path: str, kept: Kept, sameness: Sameness) -> bool:
        now = _as_it_is(path)
        if not (kept.digest and now.stamp):
            return now == kept
        try:
            if now.stamp == kept.stamp and not is_recent(os.stat(path), self.began):
                return True
            return sameness.holds(path, kept.digest, lambda: _digest_now(path) == kept.digest)
        except OSError:
            return False


def _digest_now(path: str) -> str:
    return content_digest(read_bytes(path, MAX_FILE_BYTES))


def _as_it_is(path: str) -> Kept:
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return Kept(link=os.readlink(path))
    except OSError:
        return Kept()
    return Kept(stamp_from(status)) if stat.S_ISREG(status.st_mode) else Kept()
