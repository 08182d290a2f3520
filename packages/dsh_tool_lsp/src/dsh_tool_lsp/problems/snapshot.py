"""A workspace as it was at some moment: copies of its files or, in a repository, of those that differed from `HEAD`.

All of it blocks.
"""

import filecmp
import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.disk import stamp_of
from dsh_lsp.internal.paths import changed_at
from dsh_lsp.kit.files import replace_text
from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.problems.git import Commit

_RECORD = "snapshot.json"
_CLOCK_NANOSECONDS = 2 * 10**9  # the coarsest that file systems stamp with


class Kept(NamedTuple):
    """A file that was not there has neither. One that was too large to copy has only its stamp."""

    copy: str = ""
    stamp: int | None = None


class Snapshot(NamedTuple):
    began: int
    """In nanoseconds."""
    commits: list[Commit]
    """The repository's comes first, and then those of the repositories within it."""
    files: dict[str, Kept]

    @classmethod
    def take(
        cls, folder: Path, commits: list[Commit], limits: dict[str, int], began: int, check: Checkpoint
    ) -> "Snapshot":
        """`limits` has the files to keep, each with the size up to which it is copied."""
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        files = {}
        for number, (path, limit) in enumerate(limits.items()):
            check()
            files[path] = Kept(stamp=stamp_of(path))
            with suppress(FileNotFoundError, PermissionError):
                if os.path.islink(path) or (os.path.isfile(path) and os.path.getsize(path) <= limit):
                    copy = shutil.copy(path, folder / str(number), follow_symlinks=False)
                    files[path] = files[path]._replace(copy=str(copy))
        replace_text(folder / _RECORD, json.dumps([began, [(str(top), id) for top, id in commits], files]))
        return cls(began, commits, files)

    @classmethod
    def saved_in(cls, folder: Path) -> "Snapshot | None":
        try:
            began, commits, files = json.loads((folder / _RECORD).read_bytes())
            kept = {path: Kept(*each) for path, each in files.items()}
            return cls(began, [Commit(Path(top), id) for top, id in commits], kept)
        except (OSError, ValueError, TypeError):
            return None

    def differing(self, present: Iterable[str], check: Checkpoint) -> Iterator[str]:
        """`present` are all of today's files. In a repository, git must say which of the others differ."""
        for path, kept in self.files.items():
            check()
            if not self._is_as_it_was(path, kept):
                yield path
        if not self.commits:
            yield from (path for path in present if path not in self.files)

    def lay_over(self, copy_of: dict[str, str]) -> None:
        """Turn an export of the commits into one of this snapshot. `copy_of` has each file's place in the export."""
        for path, target in copy_of.items():
            folder, kept = os.path.dirname(target), self.files[path]
            if os.path.realpath(folder) != folder:  # the commit has a link on the way there
                continue
            with suppress(FileNotFoundError):
                os.unlink(target)
            if kept.copy or kept.stamp:
                os.makedirs(folder, exist_ok=True)
            if kept.copy:
                shutil.copy(kept.copy, target, follow_symlinks=False)

    def uncopied(self, top: Path, present: Collection[str]) -> list[str]:
        """What an export must borrow from the working tree. With no repository, that is also all that is ignored."""
        large = [path for path, kept in self.files.items() if kept.stamp and not kept.copy]
        if self.commits:
            return large
        folders = {str(each) for path in {*self.files, *present} for each in Path(path).parents}
        inside = (each for each in folders if Path(each).is_relative_to(top) and os.path.isdir(each))
        entries = (os.path.join(folder, name) for folder in inside for name in os.listdir(folder))
        return large + [each for each in entries if each not in folders and each not in present]

    def _is_as_it_was(self, path: str, kept: Kept) -> bool:
        try:
            status = os.lstat(path)
            if os.path.islink(path) or os.path.islink(kept.copy):
                return os.readlink(path) == os.readlink(kept.copy)
            if not kept.copy or changed_at(status) < self.began - _CLOCK_NANOSECONDS:
                return stamp_of(path) == kept.stamp
            filecmp.clear_cache()
            return filecmp.cmp(path, kept.copy, shallow=False)
        except OSError:
            return not (os.path.lexists(path) or kept.copy or kept.stamp)
