"""Lua: busted."""

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    Specimen,
    SpecimenReader,
    path_argument,
)


class LuaRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        for folder in premises.own_folders_above(file.path):
            if premises.has(folder, ".busted") or "busted" in premises.read(folder, "*.rockspec"):
                return RunnerCall(folder, ("busted",), (path_argument(file.path, folder),))
        return None
