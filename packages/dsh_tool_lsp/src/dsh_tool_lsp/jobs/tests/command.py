"""The command that runs the first test files of an answer."""

from collections.abc import Sequence

from dsh_lsp.internal.paths import relative
from dsh_lsp.internal.programs import command_line
from dsh_tool_lsp.asking.remarks import Remarks
from dsh_tool_lsp.code.project.files import Files

_RUN_FIRST = 3


def note_commands(files: Files, remarks: Remarks, paths: Sequence[str]) -> None:
    if paths:
        base, language = files.base, files.language(paths[0])
        names = [relative(each, base) for each in paths if files.language(each).family == language.family][:_RUN_FIRST]
        if words := language.runners.command([f"./{each}" if each.startswith("-") else each for each in names], base):
            remarks.note(f"to run the first {'one' if len(names) == 1 else len(names)}: {command_line(words)}")
