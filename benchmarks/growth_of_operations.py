"""Each operation on ten times the code: our own processor time, and the longest that the event loop stood still."""

import asyncio
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.cases import commit_all, scratch_workspace
from benchmarks.table import header, milliseconds, row, times
from dsh_lsp import mount

_TY = {
    "command": str(Path(sys.executable).with_name("ty")),
    "args": ["server"],
    "extensionToLanguage": {".py": "python"},
}
_BASE = "def step(): ...\nclass Base:\n    def go(self): ...\n"
_TICK_SECONDS, _REPEATS = 0.005, 3

Files = Callable[[int], dict[str, str]]


def _calls(count: int) -> dict[str, str]:
    return {"big.py": "from base import step\ndef big():\n" + "    step()\n" * count}


def _overrides(count: int) -> dict[str, str]:
    classes = [f"class Heir{number}(Base):\n    def go(self): ...\n" for number in range(count)]
    return {
        f"m{first}.py": "from base import Base\n" + "".join(classes[first : first + 20])
        for first in range(0, count, 20)
    }


def _declarations(count: int) -> dict[str, str]:
    return {"big.py": "class Big:\n" + "".join(f"    def part{number}(self): ...\n" for number in range(count))}


def _importers(count: int) -> dict[str, str]:
    return {f"m{number}.py": "from base import step\nstep()\n" for number in range(count)}


def _namesakes(count: int) -> dict[str, str]:
    """Of the methods that all classes share, one is used, two are dead, and one has a use with no type."""
    methods = "".join(f"    def {name}(self): ...\n" for name in ("run", "stop", "pause", "go"))
    text = "from base import Base\nclass Job{0}(Base):\n" + methods + "Job{0}().run()\n"
    files = {f"m{number}.py": text.format(number) for number in range(count)}
    return files | {"any.py": "def main(job): job.pause()\n"}


_INPUTS: list[tuple[str, int, Files, dict[str, Any]]] = [
    ("calls", 2000, _calls, {"operation": "outgoingCalls", "symbol": "big"}),
    ("calls", 2000, _calls, {"operation": "incomingCalls", "symbol": "step"}),
    ("overrides", 200, _overrides, {"operation": "findReferences", "symbol": "Base.go"}),
    ("overrides", 200, _overrides, {"operation": "goToImplementation", "symbol": "Base.go"}),
    ("subtypes", 200, _overrides, {"operation": "typeHierarchy", "symbol": "Base"}),
    ("members", 1000, _declarations, {"operation": "documentSymbol", "file_path": "big.py"}),
    ("members", 1000, _declarations, {"operation": "workspaceSymbol", "symbol": "art"}),
    ("members", 1000, _declarations, {"operation": "readSymbol", "symbol": "Big"}),
    ("members", 1000, _declarations, {"operation": "goToDefinition", "symbol": "Big.part7"}),
    ("classes with the same methods", 40, _namesakes, {"operation": "findUnused"}),
    ("affected files", 100, _importers, {"operation": "diagnostics"}),
]


async def _first_call(files: dict[str, str], arguments: dict[str, Any]) -> tuple[float, float]:
    """With the server running, and nothing yet learnt of these files."""
    pauses = [0.0]

    async def tick() -> None:
        while True:
            began = time.monotonic()
            await asyncio.sleep(_TICK_SECONDS)
            pauses.append(time.monotonic() - began - _TICK_SECONDS)

    with scratch_workspace(_TY) as workspace:
        for name, text in (files | {"base.py": _BASE}).items():
            (workspace.root / name).write_text(text)
        commit_all(workspace.root)
        (workspace.root / "base.py").write_text(_BASE.replace("step()", "step(size=1)"))
        async with mount(workspace.root, config=workspace.config) as lsp:
            await lsp.tools[0].call({"operation": "hover", "file_path": "base.py", "line": 1, "symbol": "step"})
            ticking, began = asyncio.create_task(tick()), time.process_time()
            result = await lsp.tools[0].call(arguments)
            ticking.cancel()
            assert not result.is_error, result.text
            return time.process_time() - began, max(pauses)


def run() -> None:
    header("Operation", "Input", "Small", "Large", "Ratio", "Longest pause")
    for name, size, files, arguments in _INPUTS:
        small, large = (
            [asyncio.run(_first_call(files(count), arguments)) for _ in range(_REPEATS)] for count in (size, 10 * size)
        )
        first, second = (median(seconds for seconds, _ in runs) for runs in (small, large))
        cells = milliseconds(first), milliseconds(second), times(second / first)
        row(
            arguments["operation"],
            f"{size:,} and {10 * size:,} {name}",
            *cells,
            milliseconds(max(each for _, each in large)),
        )
