"""Which files the configured checkers may read. Only those are ever kept."""

import os
from collections.abc import Collection, Iterable

from dsh_lsp import Server
from dsh_lsp.internal.paths import relative
from dsh_lsp.internal.secrets import holds_secrets
from dsh_lsp.kit.threads import in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index, Scope
from dsh_tool_lsp.code.languages.catalogue import language_for, last_extension
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.strings import file_names_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document

_IGNORE_FILES = (".gitignore", ".ignore")


def languages_of(files: Files, server: Server) -> list[Language]:
    by_extension = [files.language(f"a{extension}") for extension in server.extension_to_language]
    return by_extension + [language_for("", each) for each in server.filename_to_language.values()]


class CheckedFiles:
    """For some servers."""

    def __init__(self, files: Files, *servers: Server) -> None:
        languages = {(each.family, each.intake): each for server in servers for each in languages_of(files, server)}
        self._files, self._servers, self._languages = files, servers, list(languages.values())
        self._families = {each.family for each in self._languages} - {""}
        self._built_from = {extension for each in self._languages for extension in each.built_from}
        self._settings = _any_of(each.intake.settings for each in self._languages)
        self._taken_in = _any_of(each.intake.taken_in for each in self._languages)
        self._unnamed = _any_of(each.intake.read_unnamed for each in self._languages)

    def is_read(self, path: str) -> bool:
        """Whether it is a source of their languages, or holds their settings."""
        name = os.path.basename(path)
        if name in _IGNORE_FILES or is_like(self._settings, name) or last_extension(name) in self._built_from:
            return True
        if any(each in self._servers for each in self._files.checkers_of(path)):
            return True
        language = self._files.language(path)
        return language.is_imported and language.family in self._families

    def is_copied(self, path: str) -> bool:
        return self.is_read(path) and not holds_secrets(path)

    def may_be_read(self, path: str) -> bool:
        """By its name alone."""
        name = os.path.basename(path)
        return self.is_read(path) or is_like(self._taken_in, name) or is_like(self._unnamed, name)

    async def imported_among(self, paths: Collection[str], index: Index, budget: Budget) -> set[str]:
        """The other files that a source imports, as TypeScript does JSON, or that some settings extend."""
        return await self._imported(await self._others(paths), index, budget)

    async def mattering_among(self, paths: Collection[str], index: Index, budget: Budget) -> set[str]:
        """Those whose content may change what the servers find."""

        def is_read_anyway(path: str) -> bool:
            return self.is_read(path) or is_like(self._unnamed, os.path.basename(path))

        found, others = await in_thread(lambda _: set(filter(is_read_anyway, paths))), await self._others(paths)
        found |= await self._imported(others, index, budget)
        for language in (each for each in self._languages if others and each.intake.by_any_string):
            found |= await self._named_in_strings(others, language, index)
        return found.union(others) if budget.is_spent else found

    async def _imported(self, others: Collection[str], index: Index, budget: Budget) -> set[str]:
        names = await self._extended(others, index)
        found = {path for path in others if os.path.basename(path) in names}
        for language in self._languages:
            own = [path for path in others if is_like(language.intake.taken_in, os.path.basename(path))]
            if own and not language.intake.by_any_string:
                found.update(each.target for each in (await index.importers_of_data(own, language, budget)).items)
        return found

    async def _named_in_strings(self, paths: Collection[str], language: Language, index: Index) -> set[str]:
        """Code may also take in a whole folder."""
        documents = (await index.writers([""], language)).items

        def work(_: object) -> set[str]:
            names = _names_in(documents)
            ways = {path: relative(path, self._files.workspace).split("/") for path in paths}
            return {path for path, way in ways.items() if not names.isdisjoint(way[-2:])}

        return await in_thread(work)

    async def _others(self, paths: Collection[str]) -> list[str]:
        """Those that are read only if something names them."""

        def is_one(path: str) -> bool:
            return is_like(self._taken_in, os.path.basename(path)) and not self.is_read(path)

        return await in_thread(lambda _: list(filter(is_one, paths)))

    async def _extended(self, paths: Collection[str], index: Index) -> set[str]:
        """Settings extend a file of their own kind."""
        if not paths:
            return set()
        scope = Scope(("settings", self._settings), lambda path: is_like(self._settings, os.path.basename(path)))
        documents = (await index.writing([""], scope)).items

        def work(_: object) -> set[str]:
            kinds = {last_extension(each.path) for each in documents}
            written = {kind: _names_in(each for each in documents if each.path.endswith(kind)) for kind in kinds}
            return {name for name in map(os.path.basename, paths) if name in written.get(last_extension(name), ())}

        return await in_thread(work)


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(sorted(set(patterns) - {""}))


def _names_in(documents: Iterable[Document]) -> set[str]:
    return {name for each in documents for name in file_names_in(each.text)}
