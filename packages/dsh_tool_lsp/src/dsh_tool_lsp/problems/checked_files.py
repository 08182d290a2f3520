"""Which files the configured checkers may read. Only those are ever copied."""

import os

from dsh_lsp import Server
from dsh_lsp.internal.secrets import holds_secrets
from dsh_tool_lsp.languages.catalogue import language_for, last_extension
from dsh_tool_lsp.languages.customs import is_like
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.project.files import Files

_IGNORE_FILES = (".gitignore", ".ignore")


def languages_of(files: Files, server: Server) -> list[Language]:
    by_extension = [files.language(f"a{extension}") for extension in server.extension_to_language]
    return by_extension + [language_for("", each) for each in server.filename_to_language.values()]


class CheckedFiles:
    """For some servers."""

    def __init__(self, files: Files, *servers: Server) -> None:
        languages = {each for server in servers for each in languages_of(files, server)}
        self._files, self._servers = files, servers
        self._families = {each.family for each in languages} - {""}
        self._built_from = {extension for each in languages for extension in each.built_from}
        self._settings = "|".join(sorted({each.set_up_by for each in languages} - {""}))
        self._taken_in = "|".join(sorted({each.takes_in for each in languages} - {""}))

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

    def may_matter(self, path: str) -> bool:
        """Whether what it holds can change what they find, if only because some code takes it in."""
        return self.is_read(path) or is_like(self._taken_in, os.path.basename(path))
