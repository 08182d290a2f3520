"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.runners import Runners


class RustRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        targets = [f"--test={Path(each).stem}" if "tests" in Path(each).parts[-2:] else "--lib" for each in names]
        if "--lib" in targets and not any(root.glob("**/src/lib.rs")):
            targets = ["--bins" if each == "--lib" else each for each in targets]
        return ["cargo", "test", "--workspace", *dict.fromkeys(targets)]
