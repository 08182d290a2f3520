"""C#: its names, its entry points and its tests."""

from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.suites import SuiteFile


class CSharpNewNames(NewNames):
    reserved = (
        "abstract as base bool break byte case catch char checked class const continue decimal default delegate do "
        "double else enum event explicit extern false finally fixed float for foreach goto if implicit in int "
        "interface internal is lock long namespace new null object operator out override params private protected "
        "public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw "
        "true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while "
    )


class CSharpExposure(Exposure):
    protocols = r"Configure\w*|Invoke(Async)?|On[A-Z]\w*|Add|Select\w*|Where"

    def is_entry_point(self, sight: Sight) -> bool:
        return sight.declaration.name in ("Main", "Program", "Startup") or "entry" in sight.head.modifiers


class CSharpTesting(Testing):
    files = r"Tests?\.cs$"
    marks = r"\[(Fact|Theory|Test\w*)\b"
    settings = (SuiteFile(r"[^/]+\.(csproj|runsettings)|Directory\.\w+\.(props|targets)|xunit\.runner\.json"),)
