"""Go: how an import is written, and which files are built alike."""

import os
import re
from collections.abc import Sequence

from dsh_tool_lsp.code.languages.statements import Manner, Statements, Taken, Taking

FOR_A_PLATFORM = re.compile(
    r"^[._]|_(aix|android|darwin|dragonfly|\w+bsd|hurd|illumos|ios|js|linux|nacl|plan9|solaris|wasi\w*|windows|zos"
    r"|386|(amd64|arm|loong|mips|ppc|riscv|s390|sparc|wasm)[a-z\d]*)(_test)?\."
)
_CONSTRAINT = re.compile(r"(?m)^//go:build (.*?)\s*$")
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
        standard, others = ([each for each in some if _is_standard(each) is wanted] for wanted in (True, False))
        groups = ("".join(f"\t{self.item_text(each)}\n" for each in sorted(group)) for group in (standard, others))
        return "import (\n" + "\n".join(filter(None, groups)) + ")"

    def why_apart(self, path: str, text: str, other: str, other_text: str | None) -> str:
        if os.path.dirname(path) != os.path.dirname(other):
            return "in Go, a declaration moves only within its package"
        if _platforms_of(path) != _platforms_of(other):
            return "their names put them in different builds"
        is_alike = other_text is None or _CONSTRAINT.findall(text) == _CONSTRAINT.findall(other_text)
        return "" if is_alike else "their build constraints differ"


def _is_standard(taken: Taken) -> bool:
    return "." not in taken.module.partition("/")[0]


def _platforms_of(path: str) -> list[str]:
    """A name may end in a system and a processor."""
    first, *parts = os.path.basename(path).removesuffix(".go").removesuffix("_test").split("_")
    return [each for each in parts[-2:] if FOR_A_PLATFORM.search(f"x_{each}.")] if first else ["none"]
