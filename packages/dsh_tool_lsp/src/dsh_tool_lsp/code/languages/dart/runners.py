"""Dart: its package `test`, and Flutter's."""

import re

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    Specimen,
    SpecimenReader,
    folder_with,
    path_argument,
)


class DartRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        folder = folder_with(["pubspec.yaml"], file.path, premises)
        if folder is None:
            return None
        needed = re.findall(r"(?m)^[ \t]+(test|flutter_test|flutter)[ \t]*:", premises.read(folder, "pubspec.yaml"))
        name = path_argument(file.path, folder)
        if not needed or "?" in name:  # it would begin a query
            return None
        return RunnerCall(folder, ("dart" if set(needed) == {"test"} else "flutter", "test"), (name,))
