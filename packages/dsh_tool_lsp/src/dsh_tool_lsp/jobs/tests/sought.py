"""What in one text may lead to some files: a path, a pattern, or the name of a folder that holds them."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.spelled_paths import (
    SpelledPath,
    are_of_tests,
    ends_like,
    fixture_labels,
    paths_spelled,
    spelled_path,
    unquoted_paths,
)
from dsh_tool_lsp.code.languages.words import longest_word
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.tests.harness import is_test_code
from dsh_tool_lsp.jobs.tests.shelf import FileShelf

_FEW_NAMESAKES = 3


class Spelling(Enum):
    PATH = auto()
    EMBEDDED = auto()
    SHARED_NAME = auto()
    """Other files bear it too."""
    STEM = auto()
    PATTERN = auto()
    FOLDER = auto()


class Lead(NamedTuple):
    """The syntax has yet to say that its place is no comment."""

    place: Occurrence
    spelled: SpelledPath
    spelling: Spelling
    named: str
    """A file, or a folder above the `files`."""
    files: Collection[str]


class Sought:
    """Some files. Those that are `only_by_path` are not sought by their folders, by patterns or by bare stems."""

    def __init__(self, files: Files, shelf: FileShelf, paths: Collection[str], only_by_path: Collection[str]) -> None:
        self._files, self._premises, self._shelf, self._paths = files, files.premises, shelf, paths
        self._loose = {each: "/".join(files.premises.parts_of(each)) for each in paths if each not in only_by_path}
        self._below: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._loose:
            for folder in files.premises.own_folders_above(path):
                self._below[folder].append(path)
        self._names = set(map(os.path.basename, paths))
        self._stems = {os.path.splitext(os.path.basename(each))[0] for each in self._loose}
        self._labelled: defaultdict[str, list[str]] = defaultdict(list)
        for folder in self._below.keys() - {files.premises.top}:
            for label in fixture_labels(os.path.basename(folder)):
                self._labelled[label].append(folder)
        self._ends = self._names | self._stems | self._labelled.keys()
        stems = (os.path.splitext(each)[0] for each in self._names)
        extensions = (os.path.splitext(each)[1] for each in self._loose)
        self.words = set(map(longest_word, (*stems, *self._labelled, *extensions))) - {""}
        """A text that leads to one of them writes one of these."""

    def leads_in(self, document: Document) -> Iterator[Lead]:
        """It blocks, but does not parse."""
        spelled = list(paths_spelled(document.text, self.words, self._ends))
        is_script = document.language.moving.imports_are_paths
        if is_script or not document.language.syntax.grammar:
            spelled += unquoted_paths(document.text, self.words, is_script=is_script)
        found = [lead for each in spelled if each.parts for lead in self._leads(document, each)]
        folders = {each.named for each in found if each.spelling is Spelling.FOLDER}
        for lead in found:
            if lead.spelling is not Spelling.SHARED_NAME or self._is_singled_out(lead, folders):
                yield lead
        for offset, written in document.language.testing.embedded(document.text):
            yield from self._embedded(document, spelled_path(offset, written))

    def _leads(self, document: Document, spelled: SpelledPath) -> Iterator[Lead]:
        place, last, writer = Occurrence(document, spelled.offset, spelled.offset + 1), spelled.parts[-1], document.path
        if len(spelled.parts) > 1 and not last.strip("*"):  # all that a folder holds
            yield from self._leads(document, spelled._replace(parts=spelled.parts[:-1]))
            return
        if spelled.is_a_pattern:
            yield from self._by_pattern(place, spelled)
            return
        if last in self._names and spelled.is_a_path:
            meant = self._shelf.files_meant(spelled, writer)
            spelling = Spelling.PATH if len(meant) == 1 else Spelling.SHARED_NAME
            yield from (Lead(place, spelled, spelling, each, [each]) for each in meant if each in self._paths)
        elif last in self._stems:
            meant = self._shelf.stems_meant(spelled, writer)
            if len(meant) <= _FEW_NAMESAKES:
                for path in (each for each in meant if each in self._loose):
                    is_a_path = len(spelled.parts) > 1 or spelled.ups is not None
                    if not self._is_a_module(path, meant) if is_a_path else self._is_a_fixture(path, writer):
                        yield Lead(place, spelled, Spelling.STEM, path, [path])
        if last in self._labelled:
            for folder in self._folders(spelled, writer):
                yield Lead(place, spelled, Spelling.FOLDER, folder, self._below[folder])

    def _is_a_module(self, path: str, namesakes: Sequence[str]) -> bool:
        """`./cart` is `cart.ts`, though there be a `cart.css`."""
        return any(each != path and self._files.language(each).syntax.grammar for each in namesakes)

    def _folders(self, spelled: SpelledPath, writer: str) -> list[str]:
        """Not one that the writer lies in, whose name says nothing of any one file."""
        meant = self._shelf.folders_meant(spelled, writer)
        if len(spelled.parts) == 1:
            meant = [each for each in meant if spelled.is_a_path and self._is_within_reach(each, writer)]
        if len(spelled.parts) == 1 and not meant:
            near = (each for each in self._labelled[spelled.parts[0]] if self._is_a_fixture(each, writer))
            # `data` beside a test is a common word, while `basic` in `fixtures` is a choice among several.
            meant = [each for each in near if not is_inside(writer, os.path.dirname(each))]
        if len(meant) > _FEW_NAMESAKES:
            return []
        return [each for each in meant if each in self._below and not is_inside(writer, each)]

    def _is_within_reach(self, folder: str, writer: str) -> bool:
        """One word does not lead from the tests deep into the product, nor back."""
        parts = self._premises.parts_of(folder)
        return len(parts) == 1 or parts[0] == self._premises.parts_of(writer)[0]

    def _is_a_fixture(self, path: str, writer: str) -> bool:
        """Tests pick their data by a bare word, if it lies near them."""
        is_near = is_inside(writer, os.path.dirname(os.path.dirname(path)))
        return is_near and are_of_tests(self._premises.parts_of(path)) and is_test_code(self._files, writer)

    def _by_pattern(self, place: Occurrence, spelled: SpelledPath) -> Iterator[Lead]:
        """From the folder that it begins with. If it names none, it is for the files beside the writer."""
        count = next(index for index, each in enumerate(spelled.parts) if "*" in each)
        fixed, rest = spelled._replace(parts=spelled.parts[:count], is_a_path=True), spelled.parts[count:]
        if count:
            folders = self._folders(fixed, place.path) if fixed.parts[-1] in self._labelled else []
        else:
            folders = [os.path.dirname(place.path)] if "." in rest[-1].rpartition("*")[2] else []
        for folder in folders:
            below = [each for each in self._below.get(folder, ()) if count or os.path.dirname(each) == folder]
            if taken := self._taken(folder, rest, below):
                yield Lead(place, spelled, Spelling.PATTERN, folder, taken)

    def _taken(self, folder: str, pattern: tuple[str, ...], paths: Sequence[str]) -> list[str]:
        """What is computed may be a folder, or hold several."""
        tails = (pattern, (*pattern, "**")) if pattern[-1].endswith("*") or "." not in pattern[-1] else (pattern,)
        names = ((each, each[len(folder) :].replace(os.sep, "/")) for each in paths)
        return [path for path, name in names if any(ends_like(name, tail) for tail in tails)]

    def _embedded(self, document: Document, spelled: SpelledPath) -> Iterator[Lead]:
        folder = os.path.dirname(document.path)
        inside = (each for each in self._paths if is_inside(each, folder))
        # The mark holds the pattern to the start of the path.
        names = ((each, "^" + each[len(folder) :].replace(os.sep, "/")) for each in inside)
        taken = sorted(path for path, name in names if ends_like(name, ("^", *(spelled.parts or "*"), "**")))
        if taken:
            place = Occurrence(document, spelled.offset, spelled.offset + 1)
            yield Lead(place, spelled, Spelling.EMBEDDED, taken[0], taken)

    def _is_singled_out(self, lead: Lead, named_folders: Collection[str]) -> bool:
        """Among many files of one name, by a folder that the same text names."""
        namesakes = self._shelf.files_meant(lead.spelled, lead.place.path)
        if len(namesakes) <= _FEW_NAMESAKES:
            return True
        own = (each for each in named_folders if is_inside(lead.named, each))
        return any(sum(is_inside(path, each) for path in namesakes) <= _FEW_NAMESAKES for each in own)
