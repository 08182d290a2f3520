"""What an operation costs where no events come, in sweeps of the tree. The two ways take turns."""

import asyncio
import json
import time
from pathlib import Path
from statistics import median
from timeit import repeat
from unittest.mock import patch

import dsh_lsp
from benchmarks.cases import Workspace, commit_all, described_copy
from benchmarks.table import header, milliseconds, row
from dsh_lsp.disk.sweep import Sweep

_IGNORED, _TURNS = 30_000, 15
_CALLS: dict[str, dict[str, object]] = {
    "hover": {"operation": "hover", "symbol": "Environment.from_string"},
    "references": {"operation": "findReferences", "symbol": "Environment.handle_exception"},
    "callers, three deep": {"operation": "incomingCalls", "symbol": "Environment._parse", "depth": 3},
    "outline of a folder": {"operation": "documentSymbol", "file_path": "src"},
    "diagnostics after an edit": {"operation": "diagnostics"},
}


async def _seconds(lsp: dsh_lsp.Lsp, arguments: dict[str, object]) -> float:
    began = time.perf_counter()
    result = await lsp.tools[0].call(arguments)
    assert not result.is_error, result.text
    return time.perf_counter() - began


async def _measure(workspace: Workspace) -> None:
    root, config = workspace
    async with dsh_lsp.mount(root, config=config) as told, dsh_lsp.mount(root, config=config) as sweeping:
        with patch("dsh_lsp.disk.watcher._detector", Sweep):
            await _seconds(sweeping, _CALLS["hover"])
        detector = Sweep(str(root))
        header("Operation", "With inotify", "Without", "One sweep", "Sweeps more")
        for name, arguments in _CALLS.items():
            turns = []
            for _ in range(_TURNS):
                sweep = repeat(lambda: list(detector.changes()), repeat=1, number=1)[0]
                turns.append((await _seconds(told, arguments), await _seconds(sweeping, arguments), sweep))
            quick, slow, sweep = map(median, zip(*turns, strict=True))
            row(name, *map(milliseconds, (quick, slow, sweep)), f"{(slow - quick) / sweep:.2f}")


def run() -> None:
    with described_copy(
        json.loads(Path(__file__).with_name("edited").joinpath("jinja2.json").read_text())
    ) as workspace:
        root = workspace.root
        (root / ".gitignore").write_text("build\n")
        for number in range(_IGNORED):
            (folder := root / "build" / str(number // 100)).mkdir(parents=True, exist_ok=True)
            (folder / f"{number}.o").touch()
        commit_all(root)
        with (root / "src/jinja2/utils.py").open("a") as file:
            file.write("# edited\n")
        asyncio.run(_measure(workspace))
