"""Which of a project's files or folders a path means, when the folder that it starts from is not known."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import Premises, is_at_or_in
from dsh_tool_lsp.code.languages.spelled_paths import SpelledPath


class Shelf:
    """The files need not exist. It blocks."""

    def __init__(self, paths: Collection[str], premises: Premises) -> None:
        self.paths, self._premises = paths, premises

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
        return self._likeliest({each: each for each in self.files_named(spelled.parts[-1])}, spelled, writer)

    def stems_meant(self, spelled: SpelledPath, writer: str) -> list[str]:
        """For a path that leaves out the file's extension."""
        stems = {each: os.path.splitext(each)[0] for each in self.files_of_stem(spelled.parts[-1])}
        return self._likeliest(stems, spelled, writer)

    def folders_meant(self, spelled: SpelledPath, writer: str) -> list[str]:
        return self._likeliest({each: each for each in self._folders.get(spelled.parts[-1], ())}, spelled, writer)

    def _likeliest(self, spellings: dict[str, str], spelled: SpelledPath, writer: str) -> list[str]:
        """Those that it leads to from the writer's folder or one above; else the nearest that end so."""
        tail = os.sep + os.path.join(*spelled.parts)
        top = self._premises.top
        bases = {path: each.removesuffix(tail) for path, each in spellings.items() if each[len(top) :].endswith(tail)}
        if not bases:
            return []
        above = self._premises.own_folders_above(writer)
        starts = above[spelled.ups :] if spelled.ups else above
        exact = next((found for each in starts if (found := [path for path in bases if bases[path] == each])), [])
        if exact and (spelled.ups is not None or len(spelled.parts) > 1 or bases[exact[0]] == above[0]):
            return exact
        nearest = next((each for each in above if any(is_at_or_in(base, each) for base in bases.values())), top)
        # A template's name is sought along a search path, on which a cousin's folder is no likelier than any other.
        if len(spelled.parts) > 1 and nearest != above[0] and os.path.dirname(nearest) == top:
            return sorted(bases)
        return exact or sorted(each for each in bases if is_inside(each, nearest))


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    named = defaultdict(list)
    for path in paths:
        named[os.path.basename(path)].append(path)
    return named
