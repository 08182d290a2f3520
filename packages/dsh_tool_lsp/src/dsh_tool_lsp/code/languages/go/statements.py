"""Go: how an import is written, and which files are built alike."""

import os
import re
from collections.abc import Sequence

from dsh_tool_lsp.code.languages.go.builds import constraints_in, platforms_of
from dsh_tool_lsp.code.languages.go.packages import is_standard_package
from dsh_tool_lsp.code.languages.statements import Manner, Statements, Taken, Taking

_PACKAGE_NAME = re.compile(r"(?:.*/)??(?:go-)?(\w+)(?:[-.]go)?(?:[./]v\d+)?")


class GoStatements(Statements):
    moves_declarations = shares_names_in_folder = True
    file_comments = r"//(go:build| *\+build) .*"

    def bound_by(self, taken: Taken) -> str:
        """A package is named by its own files. By custom, its path says that name."""
        if taken.alias or taken.how is Taking.ALL:
            return "" if taken.alias in ("_", ".") else taken.alias
        name = _PACKAGE_NAME.fullmatch(taken.module)
        return name[1] if name else taken.module.rpartition("/")[2].replace("-", "")

    def is_builtin(self, name: str) -> bool:
        """No other name can come from an import with a dot."""
        return not name[:1].isupper()

    def item_text(self, taken: Taken) -> str:
        return f'{taken.alias} "{taken.module}"'.lstrip()

    def import_text(self, some: Sequence[Taken], manner: Manner) -> str:
        if len(some) == 1:
            return f"import {self.item_text(some[0])}"
        standard = [each for each in some if is_standard_package(each.module)]
        others = [each for each in some if each not in standard]
        groups = ("".join(f"\t{self.item_text(each)}\n" for each in sorted(group)) for group in (standard, others))
        return "import (\n" + "\n".join(filter(None, groups)) + ")"

    def why_apart(self, path: str, text: str, other: str, other_text: str | None) -> str:
        if os.path.dirname(path) != os.path.dirname(other):
            return "in Go, a declaration moves only within its package"
        if platforms_of(path) != platforms_of(other):
            return "their names put them in different builds"
        is_alike = other_text is None or constraints_in(text) == constraints_in(other_text)
        return "" if is_alike else "their build constraints differ"
