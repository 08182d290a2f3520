"""Whether a file's imports lead to a changed one. A name that both write is no sign of that. All of it blocks."""

import os
from collections.abc import Collection

from dsh_tool_lsp.code.index.resolver import Resolver
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files


class ImportTrail:
    """Among the files that one server is given."""

    def __init__(self, files: Files, served: Collection[str], changed: Collection[str]) -> None:
        self._files, self._resolver = files, Resolver(files, {*served, *changed})
        self._leading = set(changed)
        self._apart: set[str] = set()
        folders = (os.path.dirname(files.name_of(path)) for path in changed if files.is_inside(path))
        self._package_words = {word for folder in folders for word in words_in(folder)}

    def leads_to_the_change(self, path: str) -> bool:
        """True also where a language has no need of imports."""
        if not self._files.language(path).modules.loading:
            return True
        waiting, seen = [path], {path}
        for importer in waiting:
            if importer in self._leading or self._may_name_its_package(importer):
                self._leading.add(path)
                return True
            targets = {link.target for link in self._resolver.links_of(self._files.document(importer))}
            waiting += targets - seen - self._apart
            seen |= targets
        self._apart |= seen
        return False

    def _may_name_its_package(self, importer: str) -> bool:
        """As `@shop/cart` may name `packages/cart`, which only settings or built output would show."""
        modules = (each.module for each in self._files.document(importer).facts.imports)
        return any(self._package_words.intersection(words_in(each)[-1:]) for each in modules if each[:1] != ".")
