"""What one server finds wrong now, and did not before the change."""

import os
import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp import LspError, Problem, Source
from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.model.checking import Checked
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.catalogue import extension_of
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.problems.affected import Affected, affected_by, removed_names
from dsh_tool_lsp.problems.ages import older_ones
from dsh_tool_lsp.problems.assets import reached_by_assets
from dsh_tool_lsp.problems.changes import Changes, Edit
from dsh_tool_lsp.problems.checker import Checker
from dsh_tool_lsp.remarks import some_of
from dsh_tool_lsp.source.document import Document

_NO_SETTINGS = (".md", ".rst", ".adoc", ".png", ".jpg", ".svg", ".idx", ".log", ".pyc")
_NOW_SHARE = 0.6


class Aged(NamedTuple):
    """`doubt` says why it may be older all the same."""

    path: str
    problem: Problem
    doubt: str = ""


class News:
    def __init__(self, job: Job, checker: Checker, changes: Changes) -> None:
        self.checker = checker
        self.paths: list[str] = []
        """The files that the change can affect."""
        self.problems: list[Aged] = []
        self.older = 0
        self.is_finished = True
        self._job, self._changes = job, changes
        self._edits = {each.path: each for each in changes.edits if checker.has(each.path)}
        self._habits = Checked()
        self._suspects: set[str] = set()
        self._behind_assets: dict[str, str] = {}
        """The files that a changed asset can affect, each with that asset."""

    async def find(self) -> None:
        job, checker = self._job, self.checker
        self.paths = [each.path for each in self._edits.values() if each.new and job.selection.wants(each.path)]
        served, others = await checker.files(), self._other_changes()
        if not served:
            return
        await self._follow_assets()
        if not (self._edits or others or self._behind_assets):
            return
        try:
            self._habits = await checker.introduce(others, self._changes.created)
        except LspError as error:
            checker.fail(error)
            return
        self._edits |= {each.path: each for each in self._changes.edits if each.path in self._habits.pretendable}
        likely, unlikely = await self._affected(served)
        paths = list(dict.fromkeys([*self.paths, *likely, *unlikely]))
        await checker.check(paths, job.budget.part(_NOW_SHARE), set(unlikely).difference(self.paths, likely))
        self.paths = [path for path in paths if path not in checker.outside_build]
        faulty = [path for path in self.paths if path in checker.now and checker.now[path].problems]
        old = {path: document for path in faulty if (document := self._old_document(path))}
        await checker.check_as_before(list(map(checker.source, old.values())), self._pretended(), job.budget.part(0.8))
        await in_thread(partial(self._age, faulty, old))
        self.is_finished = all(path in checker.now for path in self.paths) and all(
            each.path in checker.before for each in old.values()
        )

    def _languages(self) -> dict[str, Language]:
        """One of each family that the server is given."""
        languages = (self._job.files.language(f"a{each}") for each in self.checker.server.extension_to_language)
        return {each.family: each for each in languages}

    async def _follow_assets(self) -> None:
        for language in self._languages().values():
            if self._changes.others and language.asset_words:
                self._behind_assets |= await reached_by_assets(self._job.files, self._changes.others, language)

    def _other_changes(self) -> list[str]:
        """Those that may be its settings, or sources that it reads and is not given."""
        families = self._languages()
        kin = [each.path for each in self._changes.edits if self._job.files.language(each.path).family in families]
        others = [path for path in self._changes.others if extension_of(path) not in _NO_SETTINGS]
        return [path for path in (*kin, *others) if path not in self._edits]

    async def _affected(self, served: frozenset[str]) -> Affected:
        files, likely, others = self._job.files, list[str](), list[str]()
        by_family: dict[str, tuple[Language, list[Edit]]] = {}
        for edit in self._edits.values() if self._habits.looks_across_files else ():
            language = files.language(edit.path)
            by_family.setdefault(language.family, (language, []))[1].append(edit)
        for language, edits in by_family.values():
            among = await files.of_family(language) if language.family else served
            affected = await affected_by(self._job, edits, language, among)
            likely += affected.likely
            others += affected.others
        if self._habits.settings:
            others += sorted(served)
        if self._habits.looks_across_files:
            others += self._behind_assets

        def is_wanted(path: str) -> bool:
            return path in served and self._job.selection.wants(path) and not files.document(path).is_bundle

        return await in_thread(lambda _: Affected(list(filter(is_wanted, likely)), list(filter(is_wanted, others))))

    def _old_document(self, path: str) -> Document | None:
        if path in self._edits:
            return self._edits[path].old or self._changes.moved_from.get(path)
        return self._job.files.document(path)

    def _pretended(self) -> list[Source]:
        """A server cannot be told that a file is not there, so a new one is shown empty."""
        sources = []
        for edit in self._edits.values():
            if edit.old and not edit.old.is_bundle:
                sources.append(self.checker.source(edit.old))
            elif edit.new and not edit.old:
                sources.append(self.checker.source(edit.new, edit.new.language.emptied(edit.new.text)))
        return sources

    def _age(self, faulty: Sequence[str], old: dict[str, Document], check: Check) -> None:
        self._suspects = self._names_of_files_that_came_or_went() if old else set()
        for path in faulty:
            check()
            now, text = self.checker.now[path].problems or (), self._job.files.document(path).text
            before = self.checker.before.get(old[path].path) if path in old else None
            if path not in old:
                self.problems += (Aged(path, each) for each in now)
            elif before is None or before.problems is None:
                self.problems += (Aged(path, each, "the old text was not checked") for each in now)
            else:
                older, lines = older_ones(now, text, before.problems, old[path].text), split_lines(text)
                for index, problem in enumerate(now):
                    line = "".join(lines[problem.location.range.start.line :][:1])
                    doubt = self._doubt(path, f"{problem.message} {line}") if index in older else ""
                    if index in older and not doubt:
                        self.older += 1
                    else:
                        self.problems.append(Aged(path, problem, doubt))

    def _doubt(self, path: str, words: str) -> str:
        """Why a problem that the old texts have too may still be new: the server saw more than those."""
        habits = self._habits
        unshown = habits.settings
        if not unshown and habits.looks_across_files and path in self._behind_assets:
            unshown = [self._behind_assets[path]]
        if unshown:
            names = [self._job.files.namer.of_path(each).name for each in unshown]
            return f"{some_of(names)} changed, and the server cannot be shown that as it was"
        if not habits.looks_across_files:
            return ""
        if not habits.heeds_texts_across_files and self._edits.keys() - {path}:
            return f'server "{self.checker.server.name}" may have read the other files from disk'
        if not self._suspects.isdisjoint(re.findall(r"\w+", words)):
            return "they name a file that was added, moved or deleted, or what it declared"
        return ""

    def _names_of_files_that_came_or_went(self) -> set[str]:
        """A server resolves an import by what is on disk."""
        edits, names = self._edits.values(), set[str]()
        for edit in edits:
            if not (edit.old and edit.new):
                folder, file = os.path.split(edit.path)
                names.update(re.findall(r"\w+", file.partition(".")[0])[-1:])
                document = edit.old or edit.new
                if document and os.path.basename(folder) in document.language.import_keys(edit.path):
                    names.update(re.findall(r"\w+", os.path.basename(folder))[-1:])
        if any(not each.new for each in edits):
            names |= removed_names(edits)
        return names
