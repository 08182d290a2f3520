"""Go: its names, its entry points and its tests."""

import os
import re
from collections.abc import Collection

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile
from dsh_tool_lsp.code.languages.values import Declaration, Sort


class GoNewNames(NewNames):
    reserved = (
        "_ break case chan const continue default defer else fallthrough for func go goto if import interface map "
        "package range return select struct switch type var "
    )
    special_functions = "init|main"
    special_members = r"(Go)?String|Error|(Unm|M)arshal(JSON|Text|Binary|XML)"

    def is_special(self, name: str, declaration: Declaration) -> bool:
        is_a_field = declaration.is_member and declaration.sort is Sort.VARIABLE
        return not is_a_field and super().is_special(name, declaration)

    def is_hidden_from_libraries(self, name: str) -> bool:
        return not name[0].isupper()

    def hides(self, name: str, declaration: Declaration, path: str, offset: int) -> bool:
        is_elsewhere = os.path.dirname(path) != os.path.dirname(declaration.path)
        is_outside_test = path.endswith("_test.go") and bool(re.search(r"(?m)^package \w+_test\b", peek(path) or ""))
        return not name[0].isupper() and (is_elsewhere or (is_outside_test and path != declaration.path))


class GoExposure(Exposure):
    entry_points = "main|init|_"
    interfaces_need_a_method = True
    # reflect's takes one argument, so one with more is the project's own.
    dispatch_in_file = r"//go:linkname|MethodByName\((?!\"|(?:[^(),]|\([^()]*\))*,\s*[^\s)])"
    open_parameters = r"\bany\b|\binterface\s*\{\s*\}"
    plain_takers = (
        r"len|cap|copy|delete|close|panic|[FS]?[pP]rint(f|ln)?|(Error|Fatal|Log|Panic)(f|ln)?|\w*Equal|\w*Nil|"
        r"Pointer|Sizeof|Store|Load\w*|Put|Push\w*|Slice(Stable)?|As|WithValue|SetFinalizer"
    )
    data_takers = r"(Unm|M)arshal\w*|Encode|Decode"

    def is_open_to_libraries(self, member: Sight) -> bool:
        return member.declaration.name[0].isupper()

    def names_a_field(self, own: Declaration) -> bool:
        """An embedded struct is written as its fields, with no name of its own."""
        return own.sort is Sort.TYPE and own.kind != "struct" and own.name[0].isupper()

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        is_inner = "internal" in sight.folders or sight.package == ("main",)
        return sight.declaration.name[0].isupper() and not is_inner


class GoTesting(Testing):
    files = r"_test\.go$"
    functions = r"(Test|Benchmark|Example|Fuzz)\w*"
    preparing = "TestMain"
    shared_files = (SuiteFile(r"[^/]+_test\.go", ends_at="*", holding=r"(?m)^func TestMain\(\w+ \*testing\.M\)"),)
    settings = (SuiteFile(r"go\.(mod|sum)", ends_at="go.mod"), SuiteFile(r"go\.work(\.sum)?"))
    loads_by_name = False
    data_folder = "testdata"
    embedding = r"(?m)^[ \t]*//go:embed[ \t]+(.+)"

    def may_hold_examples(self, path: str, own: Declaration) -> bool:
        is_documented = own.name[0].isupper() and own.scope is None
        return is_documented and os.path.dirname(path) == os.path.dirname(own.path) and self.is_test_file(path)

    def offset_in_example(self, example: str, own: Declaration) -> int | None:
        """`ExampleCart`, `ExampleCart_Total` and `ExampleCart_Total_empty`. `go vet` checks them, also in `go test`."""
        head = "Example" + "_".join([*own.containers, own.name])
        return len(head) - len(own.name) if example == head or example.startswith(f"{head}_") else None
