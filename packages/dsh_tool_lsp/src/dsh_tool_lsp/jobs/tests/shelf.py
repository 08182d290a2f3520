"""Which of a project's files or folders a path means, when the folder that it starts from is not known."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Literal

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.spelled_paths import SpelledPath


class FileShelf:
    """The files need not exist. It blocks."""

    def __init__(self, paths: Collection[str], premises: Premises) -> None:
        self.paths, self._premises = paths, premises
        self._bases_of = cache(self._read_bases)

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        return _by_name(self.paths)

    @cached_property
    def _stems(self) -> dict[str, list[str]]:
        stems = defaultdict[str, list[str]](list)
        for name, paths in self._files.items():
            stems[os.path.splitext(name)[0]] += paths
        return stems

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        filled = (paths[0] for paths in self._contents.values())
        return _by_name({each for path in filled for each in self._premises.own_folders_above(path)[:-1]})

    @cached_property
    def _contents(self) -> dict[str, list[str]]:
        contents = defaultdict(list)
        for path in self.paths:
            contents[os.path.dirname(path)].append(path)
        return contents

    def files_in(self, folder: str) -> Sequence[str]:
        return self._contents.get(folder, ())

    def files_named(self, name: str) -> Sequence[str]:
        return self._files.get(name, ())

    def files_of_stem(self, stem: str) -> Sequence[str]:
        return self._stems.get(stem, ())

    def files_meant(self, spelled: SpelledPath, writer: str) -> list[str]:
        return self._likeliest(self._bases_of("file", spelled.parts), spelled, writer)

    def stems_meant(self, spelled: SpelledPath, writer: str) -> list[str]:
        """For a path that leaves out the file's extension."""
        return self._likeliest(self._bases_of("stem", spelled.parts), spelled, writer)

    def folders_meant(self, spelled: SpelledPath, writer: str) -> list[str]:
        return self._likeliest(self._bases_of("folder", spelled.parts), spelled, writer)

    def _read_bases(self, kind: Literal["file", "stem", "folder"], parts: tuple[str, ...]) -> dict[str, list[str]]:
        """All that end in some parts, by the folder from which those lead to them."""
        named = self._files if kind == "file" else self._stems if kind == "stem" else self._folders
        tail, bases = os.sep + os.sep.join(parts), defaultdict(list)
        for path in sorted(named.get(parts[-1], ())):
            spelling = os.path.splitext(path)[0] if kind == "stem" else path
            if spelling.endswith(tail, len(self._premises.top)):
                bases[spelling.removesuffix(tail)].append(path)
        return dict(bases)

    def _likeliest(self, bases: Mapping[str, list[str]], spelled: SpelledPath, writer: str) -> list[str]:
        """Those that it leads to from the writer's folder or one above; else the nearest that end so."""
        if not bases:
            return []
        above = self._premises.own_folders_above(writer)
        exact = next((each for each in above[spelled.ups or 0 :] if each in bases), None)
        if exact and (spelled.ups is not None or len(spelled.parts) > 1 or exact == above[0]):
            return bases[exact]
        for folder in above:
            inside = folder + os.sep
            if near := [base for base in bases if base == folder or base.startswith(inside)]:
                # A template is sought along a search path, on which a cousin's folder is no likelier than any other.
                is_a_cousin = folder != above[0] and os.path.dirname(folder) == self._premises.top
                chosen = bases if is_a_cousin and len(spelled.parts) > 1 else [exact] if exact == folder else near
                return [path for base in chosen for path in bases[base]]
        return []


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    named = defaultdict(list)
    for path in paths:
        named[os.path.basename(path)].append(path)
    return named
