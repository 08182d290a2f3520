"""How its tests are run."""

import os
from collections.abc import Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.runners import Runners


class GoRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        return ["go", "test", *dict.fromkeys(f"./{os.path.dirname(each)}" for each in names)]
