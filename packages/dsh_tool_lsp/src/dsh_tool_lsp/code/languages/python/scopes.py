"""A file's imports with the names that they bind, and where those names are used."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from dsh_tool_lsp.code.languages.relocating.sheets import Qualified, Sheet, Snippet, chains_in, innermost

_QUALIFIED = re.compile(r"\w+(?:\.\w+)*")


class ImportEntry(NamedTuple):
    """One item of an import. `module` is what stands after `from`, if anything."""

    statement: Snippet
    module: Snippet | None
    item: Snippet
    name: Snippet
    alias: Snippet | None

    @property
    def bound(self) -> str:
        return self.alias.text if self.alias else self.name.text.partition(".")[0]


class FileScopes:
    """A scope is known by its body, and the file's own by None."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.modules = {each["statement"]: each["module"] for each in sheet.matches("module")}
        self.entries = [
            ImportEntry(
                each["statement"], self.modules.get(each["statement"]), each["item"], each["name"], each.get("alias")
            )
            for each in sheet.matches("item")
        ]

    @cached_property
    def _scopes(self) -> Sequence[Snippet]:
        return self._sheet.captured("scope")

    @cached_property
    def _classes(self) -> set[Snippet]:
        return set(self._sheet.captured("class"))

    def scope_of(self, snippet: Snippet) -> Snippet | None:
        return innermost(self._scopes, snippet)

    def assigned(self, name: str) -> set[Snippet | None]:
        """The scopes in which something else than an import binds a name."""
        matches = (each for each in self._sheet.matches("bound") if each["bound"].text == name)
        return {each.get("within") or self.scope_of(each["bound"]) for each in matches}

    @cached_property
    def _chains(self) -> dict[str, list[Qualified]]:
        skipped = {*self._sheet.captured("bound"), *self._sheet.captured("shared")}
        statements, chains = self._sheet.captured("statement"), defaultdict[str, list[Qualified]](list)
        for chain in chains_in(self._sheet, "."):
            if chain[0] not in skipped:
                chains[chain[0].text].append(chain)
        for name in {word for each in statements for word in re.findall(r"\w+", each.text)} & chains.keys():
            chains[name] = [each for each in chains[name] if not innermost(statements, each[0])]
        return chains

    def _quoted(self, name: str) -> Iterator[Qualified]:
        """In a type that is written as a string."""
        text = self._sheet.text
        for snippet in self._sheet.written(name):
            role = self._sheet.role_of(snippet)
            if role.text and role.as_type and not text.endswith(".", 0, snippet.start):
                whole = _QUALIFIED.match(text, snippet.start)
                parts = re.compile(r"\w+").finditer(text, snippet.start, whole.end() if whole else snippet.end)
                yield [Snippet(*each.span(), each[0]) for each in parts]

    def uses(self, name: str, scope: Snippet | None) -> list[Qualified]:
        """Those that mean what one scope binds to a name."""
        binding = self.assigned(name) | {self.scope_of(each.item) for each in self.entries if each.bound == name}

        def home_of(use: Snippet) -> Snippet | None:
            around = sorted((each for each in self._scopes if each.holds(use)), key=lambda each: each.end - each.start)
            seen = (each for index, each in enumerate(around) if index == 0 or each not in self._classes)
            return next((each for each in seen if each in binding), None)

        return [each for each in (*self._chains.get(name, ()), *self._quoted(name)) if home_of(each[0]) == scope]

    def is_free(self, name: str) -> bool:
        """Whether the file has nothing of this name, not even a builtin that it uses."""
        return not (self._chains.get(name) or self.assigned(name) or any(each.bound == name for each in self.entries))

    def is_plain(self, name: str, scope: Snippet | None) -> bool:
        """Whether `uses` has all the code that rests on an import's name."""
        unclear = {scope, *self._classes, *self._sheet.captured("comprehension")}
        return not self.assigned(name) & unclear and all(each.text != name for each in self._sheet.captured("shared"))

    def is_in_text(self, name: str) -> bool:
        """Whether a string or a doc test may rest on it too."""
        sheet = self._sheet
        for snippet in sheet.written(name):
            role, is_qualifier = sheet.role_of(snippet), sheet.text.startswith(".", snippet.end)
            is_run = role.embedded or (role.in_expression and is_qualifier)
            is_first = not sheet.text.endswith(".", 0, snippet.start)
            if role.text and not role.as_type and is_first and (is_run or role.in_exports or role.key == "name"):
                return True
        return False
