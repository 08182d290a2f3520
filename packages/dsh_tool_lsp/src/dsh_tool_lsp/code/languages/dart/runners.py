"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.runners import Runners


class DartRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        return ["flutter" if "flutter_test" in (peek(root / "pubspec.yaml") or "") else "dart", "test", *names]
