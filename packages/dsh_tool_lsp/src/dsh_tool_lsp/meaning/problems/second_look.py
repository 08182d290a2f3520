"""Where the project's checker is blind, a server looks again, and only for what would break at run time."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import get_args

from dsh_lsp.model.checking import Checked, Sees
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.problems.outcomes import Aged, Outcome, lines_with_problems, problems_of

_EVERYTHING = frozenset(get_args(Sees))
_MAX_NEIGHBOURS = 20


class CheckersSight:
    """What the project's checkers have seen of one server's files. Its methods block."""

    def __init__(self, files: Files, checks: Sequence[Checked], served: Collection[str]) -> None:
        self._files, self._checks, self._served = files, checks, served

    def leave_out(self, path: str) -> bool:
        checks = self._checks
        return any(path in each.outside_build for each in checks) and not any(path in each.files for each in checks)

    def may_miss_a_break(self, path: str, *, has_other_imports: bool) -> bool:
        """`has_other_imports` says that its imports, or the files that they name, may have changed."""
        unseen = self._unseen_in(path) - (set() if has_other_imports else {"imports"})
        if unseen == {"untyped functions"}:
            return any(_untyped_functions(self._files.document(path)))
        return bool(unseen)

    def missed_among(self, look: Outcome, orphans: Collection[str], changed: Collection[str]) -> list[Aged]:
        """Those of a second look's problems on which no checker has had its say."""
        told = lines_with_problems(each for one in self._checks for each in problems_of(one))
        found = [(each, look.checked.kind_of(each.problem)) for each in look.listed]
        unresolved = {
            each: self._own_module_at(each) for each, kind in found if kind == "imports" and each.path not in orphans
        }
        unbuilt = {
            each.path for each, module in unresolved.items() if module and self._is_usual(each.path, module, changed)
        }

        def was_missed(problem: Aged, kind: Sees) -> bool:
            is_of_a_library = problem in unresolved and not unresolved[problem]
            if is_of_a_library or problem.path in unbuilt or problem.line in told:
                return False
            unseen = self._unseen_in(problem.path)
            if kind in unseen:
                return True
            untyped = _untyped_functions(self._files.document(problem.path)) if "untyped functions" in unseen else ()
            return any(each.lines[0] <= problem.line[1] <= each.lines[1] for each in untyped)

        return [each for each, kind in found if was_missed(each, kind)]

    def _unseen_in(self, path: str) -> frozenset[str]:
        """By every checker."""
        if self.leave_out(path):
            return _EVERYTHING
        checks = [each for each in self._checks if path in each.files]
        rules_off = ({rule.sees for rule in each.rules_off.get(path, ())} for each in checks)
        return _EVERYTHING.intersection(*rules_off) if checks else frozenset()

    def _own_module_at(self, found: Aged) -> str:
        """That of the import on a problem's line, unless it is a library, which need not be installed here."""
        document = self._files.document(found.path)
        imports = (each for each in document.facts.imports if document.grid.position(each.offset).line == found.line[1])
        modules = (each.module for each in imports)
        return next(
            (each for each in modules if each[:1] == "." or self._top_packages.intersection(words_in(each)[:1])), ""
        )

    def _is_usual(self, importer: str, module: str, changed: Collection[str]) -> bool:
        """If unchanged files import it too, a build makes it. Without that, the server misjudges all who do."""
        keys_of, ending = self._files.language(importer).modules.keys_of_import, module.lstrip("./")
        near_first = sorted(self._served, key=lambda path: -len(os.path.commonpath([path, importer])))
        unchanged = (self._files.document(path) for path in near_first if path not in changed)
        writers = islice((each for each in unchanged if ending in each.text), _MAX_NEIGHBOURS)
        imports = ((one.path, each.module) for one in writers for each in one.facts.imports)
        return any(keys_of(*each) == keys_of(importer, module) for each in imports)

    @cached_property
    def _top_packages(self) -> set[str]:
        def is_package(path: str) -> bool:
            return os.path.basename(path).partition(".")[0] in self._files.language(path).modules.package_files

        folders = {os.path.dirname(path) for path in self._served if is_package(path)}
        return {os.path.basename(each) for each in folders if os.path.dirname(each) not in folders}


def _untyped_functions(document: Document) -> Iterator[Declaration]:
    functions = (each for each in document.facts.declarations if each.sort is Sort.FUNCTION and each.name)
    return (each for each in functions if "typed" not in document.head_of(each).modifiers)
