"""The tests that some data belongs to by its place alone, as a snapshot does, which bears its test's name."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.spelled_paths import are_of_tests, is_a_snapshot, names_borne, spelled_path
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence
from dsh_tool_lsp.code.source.tests import tests_in
from dsh_tool_lsp.jobs.tests.harness import is_a_test_file, is_program, tested_languages
from dsh_tool_lsp.jobs.tests.hits import Bearing, Naming
from dsh_tool_lsp.jobs.tests.shelf import FileShelf

_FARTHEST = 4


class Owners:
    """It blocks."""

    def __init__(self, files: Files, shelf: FileShelf) -> None:
        self._files, self._shelf = files, shelf
        self._tests_of, self._test_files = cache(self._read_tests), cache(self._read_test_files)
        self._programs_in, self._bearing = cache(self._read_programs), cache(self._read_bearers)

    def of(self, paths: Collection[str], check: Checkpoint) -> dict[Naming, set[str]]:
        """One for each test, with the files that are its own."""
        owned: defaultdict[Occurrence, list[str]] = defaultdict(list)
        for path in sorted(paths):
            check()
            parts = self._files.premises.parts_of(path)
            if is_a_snapshot(parts) or are_of_tests(parts[:-1]):
                for test in list(self._written_in_it(path)) or self._namesakes(path):
                    owned[test].append(path)
        return {self._naming(test, some[0]): set(some) for test, some in owned.items()}

    def beside_their_folder(self, paths: Collection[str]) -> dict[Naming, set[str]]:
        """Each test file beside a language's folder for data."""
        found: defaultdict[str, set[str]] = defaultdict(set)
        names = {each.testing.data_folder for each in tested_languages()}
        for path in paths:
            folders = reversed(self._files.premises.own_folders_above(path)[:-1])
            if folder := next((each for each in folders if os.path.basename(each) in names), None):
                found[folder].add(path)
        return {
            Naming(next(iter(tests.values())), Bearing.MAY_READ, (f"{self._files.name_of(folder)}/",), False): some
            for folder, some in found.items()
            for each in self._test_files(os.path.dirname(folder))
            if self._files.language(each).testing.data_folder and (tests := self._tests_of(each))
        }

    def _naming(self, test: Occurrence, path: str) -> Naming:
        is_sure = is_a_snapshot(self._files.premises.parts_of(path))
        return Naming(test, Bearing.OWNS if is_sure else Bearing.MAY_READ, (self._files.name_of(path),), is_sure)

    def _written_in_it(self, path: str) -> Iterator[Occurrence]:
        text = self._files.document(path).text if path.endswith(".snap") else ""
        for written in filter(None, (each.testing.owner_written_in(text) for each in tested_languages())):
            for owner in self._shelf.files_meant(spelled_path(0, written), path):
                yield from self._test_in(owner, names_borne([os.path.basename(path)]))

    def _namesakes(self, path: str) -> list[Occurrence]:
        """In the nearest folder above it that has one: a file of tests, or else a test."""
        premises = self._files.premises
        may_own = is_a_snapshot(premises.parts_of(path))
        for folder in premises.own_folders_above(path)[: None if may_own else _FARTHEST]:
            names = names_borne(premises.parts_of(path, folder))
            programs = self._programs_in(folder)
            near = (each for name in _longest(names & programs.keys()) for each in programs[name])
            owners = [each for each in near if each != path and (may_own or is_a_test_file(self._files, each))]
            if found := [test for each in owners for test in self._test_in(each, names)]:
                return found
            for each in self._test_files(folder):
                own = [name for name in names if is_like(self._files.language(each).testing.functions, name)]
                found += (self._tests_of(each)[name] for name in own if name in self._tests_of(each))
            if found:
                return found
        # Resources may lie in a tree of their own, in folders that mirror those of the tests.
        parts = premises.parts_of(path)
        names = names_borne(parts[-2:])
        mirrored = [each for name in names for each in self._bearing(name) if each != path]
        if len(mirrored) == 1 and os.path.basename(os.path.dirname(mirrored[0])) in parts[-3:]:
            return list(self._test_in(mirrored[0], names))
        return []

    def _read_programs(self, folder: str) -> dict[str, list[str]]:
        """By their stems."""
        programs = defaultdict(list)
        for path in sorted(filter(partial(is_program, self._files), self._shelf.files_in(folder))):
            programs[os.path.basename(stem_of(path))].append(path)
        return programs

    def _read_bearers(self, stem: str) -> list[str]:
        """The files of a stem, if their name alone says that they hold tests."""
        named = self._shelf.files_of_stem(stem)
        return [each for each in named if self._files.language(each).testing.is_test_file(os.path.basename(each))]

    def _test_in(self, path: str, names: Collection[str]) -> Iterator[Occurrence]:
        """The one that bears one of the names, else the first."""
        tests = self._tests_of(path)
        if tests:
            yield next((test for name, test in tests.items() if name in names), next(iter(tests.values())))

    def _read_test_files(self, folder: str) -> list[str]:
        return sorted(filter(partial(is_a_test_file, self._files), self._shelf.files_in(folder)))

    def _read_tests(self, path: str) -> dict[str, Occurrence]:
        named: dict[str, Occurrence] = {}
        for test in tests_in(self._files.document(path), relative(path, self._files.workspace)):
            named.setdefault(test.place.name, test.place)
        return named


def _longest(names: Collection[str]) -> list[str]:
    """Beside `role-helpers.js`, its snapshot is not that of `role.js` too."""
    return sorted(name for name in names if not any(each.startswith(f"{name}-") for each in names))
