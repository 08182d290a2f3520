"""Dart: its names, its entry points and its tests."""

from collections.abc import Collection

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile
from dsh_tool_lsp.code.languages.values import Declaration


class DartNewNames(NewNames):
    pattern = r"[A-Za-z_$][A-Za-z_$0-9]*"
    reserved = (
        "assert break case catch class const continue default do else enum extends false final finally for if in "
        "is new null rethrow return super switch this throw true try var void while with "
    )
    special_functions = "main"
    special_members = "toString|hashCode|call|toJson|noSuchMethod"

    def hides(self, name: str, declaration: Declaration, path: str, offset: int) -> bool:
        return name.startswith("_") and not declaration.name.startswith("_") and path != declaration.path


class DartExposure(Exposure):
    reflects = False
    plain_bases = r"Object|\w*(Exception|Error)"

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        return sight.folders[-1:] == ["lib"] and not sight.declaration.name.startswith("_")


class DartTesting(Testing):
    files = r"_test\.dart$"
    calls = r"(?m)^[ \t]*(test\w*)\("
    shared_files = (SuiteFile(r"flutter_test_config\.dart"),)
    settings = (SuiteFile(r"pubspec\.(yaml|lock)|dart_test\.yaml"),)
