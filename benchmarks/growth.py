"""Ten times the input, and the processor time that one call then takes in our own process."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.cases import Workspace
from benchmarks.synthetic import QUERIED, nth_file, synthetic
from benchmarks.table import header, milliseconds, row, times
from dsh_lsp import Tool, mount

_REPEATS = 7
_HOVER = {"operation": "hover", "file_path": QUERIED.path, "line": 1, "symbol": "alpha"}


@asynccontextmanager
async def _tool(workspace: Workspace) -> AsyncIterator[Tool]:
    async with mount(workspace.root, config=workspace.config) as lsp:
        yield lsp.tools[0]


async def _seconds(
    workspace: Workspace, arguments: dict[str, Any], expected: str, prepare: Callable[[], object] = lambda: None
) -> float:
    seconds = []
    async with _tool(workspace) as tool:
        for _ in range(1 + _REPEATS):
            prepare()
            started = time.process_time()
            result = await tool.call(arguments)
            seconds.append(time.process_time() - started)
            assert expected in result.text, result.text[-500:]
    return median(seconds[1:])


async def _frame(size: int) -> float:
    with TemporaryDirectory() as folder:
        script = Path(folder, "script.json")
        script.write_text(json.dumps({"on": {"textDocument/hover": [["result", {"contents": "word " * (size // 5)}]]}}))
        with synthetic(script=script) as workspace:
            return await _seconds(workspace, _HOVER, "cut at maxResultChars")


async def _references(count: int) -> float:
    with synthetic(count // 100) as workspace:
        for number in range(count // 100):
            nth_file(workspace.root, number).write_text("alpha\n" * 100)
        return await _seconds(workspace, _HOVER | {"operation": "findReferences"}, f"of {count + 1} locations")


async def _changed_files(count: int) -> float:
    with synthetic(count) as workspace:

        def edit_all() -> None:
            for number in range(count):
                nth_file(workspace.root, number).write_text(f"word{time.time_ns()}\n")

        return await _seconds(workspace, _HOVER, "the word alpha", edit_all)


async def _source(size: int) -> float:
    with synthetic() as workspace:
        line = "alpha = beta(gamma, délta) + epsilon\n"
        (workspace.root / QUERIED.path).write_text(line * (size // len(line.encode())), encoding="utf-8")
        return await _seconds(workspace, _HOVER, "the word alpha")


def run() -> None:
    inputs: list[tuple[str, int, Callable[[int], Awaitable[float]]]] = [
        ("bytes in a frame", 5_000_000, _frame),
        ("references", 10_000, _references),
        ("changed files", 1000, _changed_files),
        ("bytes in the queried file", 1_000_000, _source),
    ]

    async def measure() -> None:
        for name, size, seconds in inputs:
            small, large = await seconds(size), await seconds(10 * size)
            row(f"{size:,} and {10 * size:,} {name}", milliseconds(small), milliseconds(large), times(large / small))

    header("Input", "Small", "Large", "Ratio")
    asyncio.run(measure())
