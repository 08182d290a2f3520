"""The order of Python's imports, as isort and ruff have it."""

import os
import re
from collections.abc import Sequence
from functools import cache
from glob import glob

from dsh_tool_lsp.code.languages.layout import ListedName, Rank, Sortable, Sorter
from dsh_tool_lsp.code.languages.preferences import Preferences, preferred, preferred_words
from dsh_tool_lsp.code.languages.premises import folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.python.naming import PACKAGE_FILE, is_standard

_SECTIONS = ("future", "standard-library", "third-party", "first-party", "local-folder")


class Isort(Sorter):
    """A module is the project's if it lies in one of the `roots`, or in the package of the file that imports it."""

    parts_sections = parts_comments = True

    def __init__(self, settings: Preferences, path: str, roots: Sequence[str], arriving: Sequence[str]) -> None:
        self._settings, self._path, self._roots, self._arriving = settings, path, roots, arriving
        self._section_of = cache(self._section_name)
        lines = preferred(settings, "lines-after-imports", -1)
        self.lines_after = lines if lines >= 0 else None

    def section(self, statement: Sortable) -> int:
        order = preferred_words(self._settings, "section-order") or _SECTIONS
        name = self._section_of(statement.module)
        return order.index(name) if name in order else len(order)

    def _section_name(self, module: str) -> str:
        first = module.partition(".")[0]
        if first in ("", "__future__"):
            return "future" if first else "local-folder"
        named = {name: preferred_words(self._settings, f"known-{name}") for name in _SECTIONS}
        named["standard-library"] += preferred_words(self._settings, "extra-standard-library")
        own = preferred(self._settings, "sections", dict[str, object]())
        for name, packages in (named | {name: preferred_words(own, name) for name in own}).items():
            if any(f"{module}.".startswith(f"{each.rstrip('.*')}.") for each in packages):
                return name
        if is_standard(module):
            return "standard-library"
        return "first-party" if self._is_own(module) else "third-party"

    def _is_own(self, module: str) -> bool:
        package = ""
        for folder in folders_above(self._path):
            if not self._exists(os.path.join(folder, PACKAGE_FILE)):
                break
            package = os.path.basename(folder)
        roots = (found for each in self._roots for found in (glob(each) if "*" in each else [each]))
        stems = (os.path.join(root, *module.split(".")) for root in roots)
        is_in_a_root = any(self._exists(stem + ending) for stem in stems for ending in ("", ".py", ".pyi"))
        return is_in_a_root or module.partition(".")[0] == package

    def _exists(self, path: str) -> bool:
        return os.path.exists(path) or any(is_at_or_in(each, path) for each in self._arriving)

    def rank(self, statement: Sortable) -> Rank:
        name = statement.module.lstrip(".")
        module = (len(name) - len(statement.module), _natural(name.lower()), _natural(name))
        takes_names = statement.text.startswith("from")
        if takes_names:
            first = min(map(self.rank_of_name, statement.names), default=())
        else:
            first = (statement.text.partition(" as ")[2],)
        if self._settings.get("force-sort-within-sections"):
            return module, takes_names, first
        return takes_names, module, first

    def rank_of_name(self, listed: ListedName) -> Rank:
        name, kind = listed.name, 0
        if preferred(self._settings, "order-by-type", True):
            kind = 0 if len(name) > 1 and name.isupper() else 1 if name[:1].isupper() else 2
        return name != "*", kind, _natural(name.lower()), _natural(name), listed.alias

    def company(self, statement: Sortable, listed: ListedName) -> Rank | None:
        is_excepted = statement.module in preferred_words(self._settings, "single-line-exclusions")
        is_alone = self._settings.get("force-single-line") and not is_excepted
        is_combined = self._settings.get("combine-as-imports") or self._settings.get("combine-as")
        if is_alone or listed.name == "*" or (listed.alias and not is_combined):
            return listed.name, listed.alias
        return ()


def _natural(name: str) -> str:
    """So that `v9` comes before `v10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)
