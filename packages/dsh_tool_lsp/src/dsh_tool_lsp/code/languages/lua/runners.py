"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.runners import Runners


class LuaRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        return ["busted", *names] if (root / ".busted").exists() else ()
