"""What an export of an earlier state has at each path. All of it blocks.

What a checker reads is copied. Any other file that has not changed is linked, so that a build still finds it.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from dsh_lsp.internal.secrets import holds_secrets
from dsh_tool_lsp.states.checked_files import CheckedFiles
from dsh_tool_lsp.states.earlier import Earlier
from dsh_tool_lsp.states.git import Commit
from dsh_tool_lsp.states.room import MAX_FILE_BYTES
from dsh_tool_lsp.states.snapshot import Kept
from dsh_tool_lsp.states.texts import KeptTexts

MAX_LINKS = 10_000
_MAX_OTHER_BYTES = 1 << 20
_LINKED_ONE_BY_ONE = 64


class Committed(NamedTuple):
    """A file that git writes."""

    top: str
    """Of its repository."""
    name: str
    blob: str
    size: int


class Stored(NamedTuple):
    """A text that a snapshot has kept."""

    digest: str
    size: int


class Written(NamedTuple):
    """What a file would hold after a change."""

    content: bytes


class Borrowed(NamedTuple):
    """A file of the working tree that a change would move here."""

    path: str


class Symlink(NamedTuple):
    target: str


class StandIn(Enum):
    LINK = auto()
    """To the file or the folder of the working tree."""
    EMPTY_FILE = auto()
    """For one that is gone, and whose content is not at hand."""


Content = Committed | Stored | Written | Borrowed | Symlink | StandIn


class Layout(NamedTuple):
    """By the paths of the working tree."""

    contents: dict[str, Content]
    lost: list[str]
    """The files that the export cannot show as they were."""
    identity: str
    """Two states that have the same one share an export."""
    linked: frozenset[str]
    """The files that it shows as the working tree has them, alone or with their folder."""

    @property
    def sizes(self) -> list[int]:
        return [each.size for each in self.contents.values() if isinstance(each, Committed | Stored)]

    def with_contents(self, more: Mapping[str, Content]) -> "Layout":
        contents = {**self.contents, **more}
        return self._replace(contents=contents, identity=_identity_of(contents))


def layout_of(state: Earlier, changed: Collection[str], checked: CheckedFiles) -> Layout:
    """`changed` are the files that the working tree may have otherwise. It may raise `GitFailed`."""
    kept = state.snapshot.files if state.snapshot else {}
    found: dict[str, Content | None] = {}
    for commit, _, left_out in state.repositories:
        found.update(_of_commit(commit, left_out.union(kept), changed, checked))
    texts = KeptTexts()
    found |= {path: _of_snapshot(each, path in changed, texts) for path, each in kept.items() if each.was_there}
    contents = {path: each or _stand_in_for(path) for path, each in found.items()}
    lost = [path for path, each in found.items() if each is None]
    unchanged = [path for path, each in found.items() if each is StandIn.LINK]
    for path in unchanged:
        del contents[path]
    links, unlinked = _fewest_links(str(state.top), unchanged, [*contents, *changed])
    contents |= dict.fromkeys(links, StandIn.LINK)
    return Layout(contents, lost + unlinked, _identity_of(contents), frozenset(unchanged))


def _identity_of(contents: dict[str, Content]) -> str:
    """A size is only an estimate, and no part of it."""
    rows = ((path, each.blob if isinstance(each, Committed) else each) for path, each in contents.items())
    return hashlib.sha256(repr(sorted(rows)).encode(errors="replace")).hexdigest()


def _of_commit(
    commit: Commit, skipped: Collection[str], changed: Collection[str], checked: CheckedFiles
) -> Iterator[tuple[str, Content | None]]:
    """None stands for a file that is lost. No link can show one that has changed, so that is copied if it may be."""
    entries = {commit.path_of(name): (name, entry) for name, entry in commit.files().items()}
    entries = {path: each for path, each in entries.items() if path not in skipped}
    old_sizes = commit.sizes([entry.id for path, (_, entry) in entries.items() if path in changed])
    for path, (name, entry) in entries.items():
        if path in changed:
            size = old_sizes[entry.id]
            fits = size <= (MAX_FILE_BYTES if checked.may_be_read(path) else _MAX_OTHER_BYTES)
            may_be_copied = fits and (entry.is_symlink or not holds_secrets(path))
            yield path, Committed(str(commit.top), name, entry.id, size) if may_be_copied else None
        elif (entry.is_symlink or checked.is_copied(path)) and (size := _size_now(path)) <= MAX_FILE_BYTES:
            yield path, Committed(str(commit.top), name, entry.id, size)
        else:
            yield path, StandIn.LINK


def _of_snapshot(kept: Kept, has_changed: bool, texts: KeptTexts) -> Content | None:
    if kept.link:
        return Symlink(kept.link)
    if (size := texts.size_of(kept.digest)) is not None:
        return Stored(kept.digest, size)
    return None if has_changed or kept.digest else StandIn.LINK


def _size_now(path: str) -> int:
    try:
        return os.lstat(path).st_size
    except OSError:
        return 0


def _stand_in_for(path: str) -> StandIn:
    return StandIn.LINK if os.path.isfile(path) else StandIn.EMPTY_FILE


def _fewest_links(top: str, paths: Iterable[str], unlinkable: Iterable[str]) -> tuple[list[str], list[str]]:
    """What to link, and the files that are past the limit. A large folder that holds nothing else is linked whole."""
    real = {top}
    for path in unlinkable:
        while len(path := os.path.dirname(path)) > len(top) and path not in real:
            real.add(path)
    by_folder: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        folder = os.path.dirname(path)
        while folder not in real and os.path.dirname(folder) not in real:
            folder = os.path.dirname(folder)
        by_folder[folder].append(path)
    links = [folder for folder, some in by_folder.items() if folder not in real and len(some) > _LINKED_ONE_BY_ONE]
    single = (by_folder[folder] for folder in sorted(by_folder.keys() - set(links)))
    links += (path for some in sorted(single, key=len) for path in sorted(some))
    return links[:MAX_LINKS], links[MAX_LINKS:]
