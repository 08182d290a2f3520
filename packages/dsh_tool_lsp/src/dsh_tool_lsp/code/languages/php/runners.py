"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_tool_lsp.code.languages.runners import Runners


class PhpRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        runner = next((each for each in ("vendor/bin/pest", "vendor/bin/phpunit") if (root / each).exists()), None)
        return [runner, *names] if runner else ()
