"""How its tests are run."""

from collections.abc import Sequence
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.runners import Runners

_RUNNERS = {
    "vitest": ["npx", "vitest", "run"],
    "jest": ["npx", "jest"],
    "mocha": ["npx", "mocha"],
    "ava": ["npx", "ava"],
}


class ScriptRunners(Runners):
    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        package = peek(root / "package.json") or ""
        runner = next((words for name, words in _RUNNERS.items() if f'"{name}"' in package), None)
        if runner is None and all("node:test" in (peek(root / each) or "") for each in names):
            runner = ["node", "--test"]
        return [*runner, *names] if runner else ()
