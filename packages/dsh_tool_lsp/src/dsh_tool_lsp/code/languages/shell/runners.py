"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.runners import Runners


class ShellRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        return ["bats", *names] if all(each.endswith(".bats") for each in names) else ()
