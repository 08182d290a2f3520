"""The part of a project in which a search looks for calls."""

from collections.abc import Iterable, Sequence
from functools import cache

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.project.outskirts import outskirts_of
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.tests import tests_in


class Territory:
    """All of it."""

    def has(self, path: str) -> bool:
        return True

    def among(self, document: Document, places: Sequence[Occurrence]) -> Sequence[Occurrence]:
        """Those of a file that it has. It blocks."""
        return places


class Heartland(Territory):
    """Without the documents, examples and tests, but for those in which an end of the chain lies."""

    def __init__(self, files: Files, ends: Iterable[Declaration]) -> None:
        visited = {folder for each in ends for folder in outskirts_of(files, each.path)}
        self._has = cache(lambda path: files.is_own(path) and outskirts_of(files, path) <= visited)

    def has(self, path: str) -> bool:
        return self._has(path)


class WithOutskirts(Territory):
    """All but the bodies of the tests in the outskirts. Only a runner calls a test, so no way leads through one."""

    def __init__(self, files: Files, heartland: Heartland) -> None:
        self._files, self._heartland = files, heartland

    def has(self, path: str) -> bool:
        return self._files.is_own(path)

    def among(self, document: Document, places: Sequence[Occurrence]) -> Sequence[Occurrence]:
        if not places or self._heartland.has(document.path):
            return places
        tests = tests_in(document, relative(document.path, self._files.workspace))
        return [each for each in places if not any(test.place.start <= each.start < test.end for test in tests)]
