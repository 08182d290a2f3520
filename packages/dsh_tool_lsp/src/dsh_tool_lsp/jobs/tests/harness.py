"""The files that a runner reads for whole suites of tests, though no test imports them."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.index.index import Scope
from dsh_tool_lsp.code.languages.catalogue import all_languages
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.spelled_paths import are_of_tests, spelled_path
from dsh_tool_lsp.code.languages.suites import Suite, SuiteFile, any_kind_of
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.jobs.tests.shelf import FileShelf


@cache
def tested_languages() -> Sequence[Language]:
    """One of each family that has tests."""
    return list({each.family: each for each in reversed(all_languages()) if each.testing.files}.values())


def is_program(files: Files, path: str) -> bool:
    """Whether it is code of a family that has tests. Any other file is data."""
    language = files.language(path)
    return bool(language.syntax.grammar) and any(each.family == language.family for each in tested_languages())


def is_a_test_file(files: Files, path: str) -> bool:
    """By its path. Some languages also keep tests in the file of what they test."""
    return files.language(path).testing.is_test_file("/".join(files.premises.parts_of(path)))


def is_test_code(files: Files, path: str) -> bool:
    """A file of tests, or one among those."""
    return is_a_test_file(files, path) or are_of_tests(files.premises.parts_of(path)[:-1])


def _kinds_of(language: Language) -> list[SuiteFile]:
    kinds = [*language.testing.shared_files, *language.testing.settings]
    if language.modules.loading == "in place":  # a package's own file runs before each module in it
        kinds += (SuiteFile(rf"{each}\.\w+") for each in language.modules.package_files)
    return kinds


@cache
def suite_files() -> Scope:
    """All that may be one, by their names."""
    return Scope("of suites", any_kind_of(kind for each in tested_languages() for kind in _kinds_of(each)))


class Harness:
    """Of one family. `candidates` are the `suite_files`, with any that are gone. It blocks."""

    def __init__(
        self, files: Files, language: Language, candidates: Collection[str], shelf: FileShelf, check: Checkpoint
    ) -> None:
        self._files, self.language, self._shelf = files, language, shelf
        self.suites: defaultdict[str, set[Suite]] = defaultdict(set)
        """For each such file, the tests that run with it."""
        self.settings: set[str] = set()
        """Those of them that say how tests run, and read nothing for a test."""
        waiting: list[tuple[str, Suite]] = []
        for kind in _kinds_of(language):
            for path in filter(any_kind_of([kind]), candidates):
                check()
                if suite := kind.suite_of(path, files.premises, files.document(path).text if kind.holding else ""):
                    if kind in language.testing.settings:
                        self.settings.add(path)
                        suite = language.testing.widened(suite, files.document(path).text, files.premises)
                    waiting.append((path, suite))
        while waiting:
            check()
            path, suite = waiting.pop()
            if suite not in self.suites[path]:
                self.suites[path].add(suite)
                waiting += ((each, suite) for each in self._loaded_by(path))

    def _loaded_by(self, path: str) -> Iterator[str]:
        """A name that several files bear is left to the imports."""
        shelf, package_files = self._shelf, self.language.modules.package_files or ("index",)
        for written in set(self.language.testing.loaded_by(path, self._files.document(path).text)):
            spelled = spelled_path(0, written)
            if not spelled.parts:
                continue
            as_packages = (spelled._replace(parts=(*spelled.parts, each)) for each in package_files)
            modules = (self._own(shelf.stems_meant(each, path)) for each in (spelled, *as_packages))
            meant = shelf.files_meant(spelled, path) or next(filter(None, modules), [])
            if len({os.path.splitext(each)[0] for each in meant}) == 1:
                yield from meant

    def _own(self, paths: Iterable[str]) -> list[str]:
        return [each for each in paths if self._files.language(each).family == self.language.family]
