"""Which files go where, and what the rules of the languages find that they cannot mend."""

import os
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.premises import Premises, folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.relocating.sheets import Sheet, Snippet

T = TypeVar("T")
Locus = tuple[str, Snippet]
"""A file's path, and a part of that file."""


class Unmovable(Exception):
    """The move cannot be done whole. The message says why, and goes on from the place if there is one."""

    def __init__(self, message: str, spot: Locus | None = None) -> None:
        super().__init__(message)
        self.spot = spot


class Product(NamedTuple):
    new: str
    is_sure: bool


class Doubts:
    """The places that may mean what moves. Each is left alone, until something else shows that it does."""

    def __init__(self) -> None:
        self.raised: set[Locus] = set()
        self.confirmed: set[Locus] = set()

    def allows(self, sheet: Sheet, snippet: Snippet) -> bool:
        self.raised.add((sheet.path, snippet))
        return (sheet.path, snippet) in self.confirmed


class Relocation:
    """`roots` are the files and folders that move, each with its new path. `listed` are the project's files today."""

    def __init__(
        self, roots: Mapping[str, str], listed: Collection[str], premises: Premises, read: Callable[[str], Sheet]
    ) -> None:
        self.roots, self.listed, self.premises, self.read = roots, listed, premises, read
        self.files = {path: self.after(path) for path in sorted(listed) if self.moves(path)}
        self.created: dict[str, str] = {}
        """The text of each new file."""
        self.products: dict[str, Product] = {}
        """What a build makes of the files that move, by today's path."""
        self.naming: list[Sheet] = []
        """The files that move, and all that may name one."""
        self.thinned: set[str] = set()
        """The files in which a name that follows may have been the last use of an import."""
        self._learnt: dict[object, object] = {}
        self.doubts = Doubts()
        self.cautions: dict[Locus, str] = {}
        """What may break at a place, and no patch can mend."""

    def moves(self, path: str) -> bool:
        return any(is_at_or_in(path, each) for each in self.roots)

    def after(self, path: str) -> str:
        """Of any file or folder."""
        for old, new in self.roots.items():
            if is_at_or_in(path, old):
                return new + path[len(old) :]
        return path

    def learnt(self, find: "Callable[[Relocation], T]") -> T:
        """What a function says of this move. It is asked once."""
        if find not in self._learnt:
            self._learnt[find] = find(self)
        return cast(T, self._learnt[find])

    def caution(self, sheet: Sheet, snippet: Snippet, text: str) -> None:
        self.cautions[sheet.path, snippet] = text

    def name_of(self, path: str) -> str:
        return relative(path, self.premises.top)

    @cached_property
    def folders(self) -> set[str]:
        """Those that hold a listed file today."""
        return {each for folder in set(map(os.path.dirname, self.listed)) for each in (folder, *folders_above(folder))}

    def exists(self, path: str) -> bool:
        return path in self.listed or path in self.folders

    def files_in(self, folder: str, extension: str) -> list[str]:
        """Today's, without those of the folders below it."""
        return sorted(each for each in self.listed if each.endswith(extension) and os.path.dirname(each) == folder)

    @cached_property
    def afterwards(self) -> Premises:
        """The premises in which each file lies where it will."""
        premises, today = Premises(Path(self.premises.top)), self.premises
        arrived = {each for path in self.files.values() for each in (path, *folders_above(path))}
        back = {new: old for old, new in self.roots.items()}

        def has(folder: str, name: str) -> bool:
            path = os.path.join(folder, name)
            return path in arrived or path in self.created or (today.has(folder, name) and not self.moves(path))

        def read(folder: str, pattern: str) -> str:
            before = (old + folder[len(new) :] for new, old in back.items() if is_at_or_in(folder, new))
            return today.read(next(before, folder), pattern)

        premises.has, premises.read = has, read  # type: ignore[assignment]
        return premises


def path_from(folder: str, written: str) -> str:
    return os.path.normpath(os.path.join(folder, written))


def dotted_path_to(path: str, folder: str) -> str:
    """A relative one that begins with a dot."""
    written = relative(path, folder)
    return written if written.partition("/")[0] in (".", "..") else f"./{written}"
