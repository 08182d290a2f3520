"""Where the project's checker is blind, a server looks again, and only for what would break at run time."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import get_args

from dsh_lsp.model.checking import Sees
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.problems.outcomes import Aged, Outcome, lines_with_problems

_EVERYTHING = frozenset(get_args(Sees))


class Verdicts:
    """Those that the project's checkers have given on one server's files. Its methods block."""

    def __init__(self, files: Files, outcomes: Sequence[Outcome], served: Collection[str]) -> None:
        self._files, self._served = files, served
        self._outcomes = [each for each in outcomes if not each.failure]
        self.judged = {path for each in self._outcomes for path in each.request.paths}
        """The files that are a checker's business, though it leave them out."""

    def leave_out(self, path: str) -> bool:
        checks = [each.checked for each in self._outcomes]
        return any(path in each.outside_build for each in checks) and not any(path in each.files for each in checks)

    def may_miss_a_break(self, path: str, *, has_other_imports: bool) -> bool:
        """`has_other_imports` says that its imports, or the files that they name, may have changed."""
        unseen = self._unseen_in(path) - (set() if has_other_imports else {"imports"})
        if unseen == {"untyped functions"}:
            return any(_untyped_functions(self._files.document(path)))
        return bool(unseen)

    def missed_among(self, look: Outcome, orphans: Collection[str]) -> list[Aged]:
        """Those of a second look's problems on which no checker has had its say."""
        told = lines_with_problems(each for one in self._outcomes for each in (*one.listed, *one.older, *one.counted))
        kinds = {name: rule.sees for rule in look.checked.rules_of_breaks for name in (rule.name, rule.former_name)}

        def was_missed(found: Aged) -> bool:
            document, (_, line) = self._files.document(found.path), found.line
            kind = kinds.get(found.problem.code or "no code", "names")
            if kind == "imports" and found.path not in orphans and not self._imports_its_own(document, line):
                return False  # a library that is not installed here
            unseen = self._unseen_in(found.path)
            if kind in unseen:
                return True
            untyped = _untyped_functions(document) if "untyped functions" in unseen else ()
            return any(each.lines[0] <= line <= each.lines[1] for each in untyped)

        return [each for each in look.listed if each.line not in told and was_missed(each)]

    def _unseen_in(self, path: str) -> frozenset[str]:
        """By every checker."""
        if self.leave_out(path):
            return _EVERYTHING
        checks = [each.checked for each in self._outcomes if path in each.checked.files]
        rules_off = ({rule.sees for rule in each.rules_off.get(path, ())} for each in checks)
        return _EVERYTHING.intersection(*rules_off) if checks else frozenset()

    def _imports_its_own(self, document: Document, line: int) -> bool:
        imports = (each for each in document.facts.imports if document.grid.position(each.offset).line == line)
        firsts = ("." if each.module.startswith(".") else next(iter(words_in(each.module)), "") for each in imports)
        return any(each in self._own_words for each in firsts)

    @cached_property
    def _own_words(self) -> set[str]:
        """With which an import of one of the project's modules begins: a dot, or the name of a top package."""
        return {".", *_top_packages(self._files, self._served)}


def _top_packages(files: Files, paths: Iterable[str]) -> Iterator[str]:
    def is_package(path: str) -> bool:
        return os.path.basename(path).partition(".")[0] in files.language(path).modules.package_files

    folders = {os.path.dirname(path) for path in paths if is_package(path)}
    return (os.path.basename(each) for each in folders if os.path.dirname(each) not in folders)


def _untyped_functions(document: Document) -> Iterator[Declaration]:
    functions = (each for each in document.facts.declarations if each.sort is Sort.FUNCTION and each.name)
    return (each for each in functions if "typed" not in document.head_of(each).modifiers)
