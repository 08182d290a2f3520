"""Go: its names, its entry points and its tests."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.values import Declaration


class GoNewNames(NewNames):
    reserved = (
        "_ break case chan const continue default defer else fallthrough for func go goto if import interface map "
        "package range return select struct switch type var "
    )

    def hides(self, name: str, declaration: Declaration, path: str, offset: int) -> bool:
        is_elsewhere = os.path.dirname(path) != os.path.dirname(declaration.path)
        is_outside_test = path.endswith("_test.go") and bool(re.search(r"(?m)^package \w+_test\b", peek(path) or ""))
        return not name[0].isupper() and (is_elsewhere or (is_outside_test and path != declaration.path))


class GoExposure(Exposure):
    entry_points = "main|init|_"
    interfaces_need_a_method = True
    dispatch_in_file = r"//go:linkname|MethodByName\([^\"]"

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        is_inner = "internal" in sight.folders or sight.package == ("main",)
        return sight.declaration.name[0].isupper() and not is_inner


class GoTesting(Testing):
    files = r"_test\.go$"
    functions = r"(Test|Benchmark|Example|Fuzz)\w*"

    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        return ["go", "test", *dict.fromkeys(f"./{os.path.dirname(each)}" for each in names)]
