"""The shell: Bats."""

import os

from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import (
    RunnerCall,
    Runners,
    Specimen,
    SpecimenReader,
    path_argument,
    program_argument,
)

_OWN_COPIES = ("node_modules/.bin/bats", "test/bats/bin/bats", "tests/bats/bin/bats", "test/libs/bats/bin/bats")


class ShellRunners(Runners):
    def invocation(self, file: Specimen, premises: Premises, read: SpecimenReader) -> RunnerCall | None:
        if not file.path.endswith(".bats"):
            return None
        top = premises.top
        own = (program_argument(os.path.join(top, each), top) for each in _OWN_COPIES if premises.has(top, each))
        return RunnerCall(top, (next(own, "bats"),), (path_argument(file.path, top),))
