"""A long session with a real server (ty), with edits and kills. Nothing may grow, and no answer may be wrong."""

import asyncio
import os
import random
import re
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.cases import scratch_workspace
from benchmarks.table import header, row
from dsh_lsp import mount

_TY = {
    "command": str(Path(sys.executable).with_name("ty")),
    "args": ["server"],
    "extensionToLanguage": {".py": "python"},
}
_QUERY = {"operation": "findReferences", "file_path": "shapes.py", "line": 1, "symbol": "measure"}


class Reading(NamedTuple):
    queries: int
    kills: int
    wrong: int
    memory: str
    descriptors: int
    tasks: int
    processes: int


def _edit(root: Path, dice: random.Random) -> None:
    """Create, rewrite or delete one of eight files that use the function."""
    path = root / f"user{dice.randrange(8)}.py"
    if uses := dice.randrange(4):
        path.write_text("\n" * dice.randrange(5) + "import shapes\n" + "shapes.measure()\n" * uses)
    else:
        path.unlink(missing_ok=True)


def _right_answer(root: Path) -> str:
    return "\n".join(
        f"{path.name}:{number}:{use.start() + 1}: {line}"
        for path in sorted(root.glob("*.py"))
        for number, line in enumerate(path.read_text().split("\n"), 1)
        for use in re.finditer("measure", line)
    )


async def soak(queries: int, kills: int, readings: int) -> AsyncIterator[Reading]:
    """A kill comes up to 2 ms into a query, so that some land before its request and some during it."""
    dice, ourselves, killed, wrong = random.Random(0), psutil.Process(), 0, 0
    others = set(ourselves.children())

    def servers() -> set[psutil.Process]:
        return set(ourselves.children()) - others

    def kill() -> None:
        nonlocal killed
        for server in servers():
            with suppress(psutil.NoSuchProcess):
                server.kill()
                killed += 1

    with scratch_workspace(_TY) as (root, config):
        (root / "shapes.py").write_text("def measure(): ...\n")
        async with mount(root, config=config) as lsp:
            for number in range(1, queries + 1):
                if dice.random() < 0.3:
                    _edit(root, dice)
                if number % (queries // kills) == queries // kills // 2:
                    asyncio.get_running_loop().call_later(dice.random() * 0.002, kill)
                wrong += (await lsp.tools[0].call(_QUERY)).text != _right_answer(root)
                if number % (queries // readings) == 0:
                    memory = f"{ourselves.memory_info().rss / 1e6:.1f} MB"
                    descriptors, tasks = len(os.listdir("/dev/fd")), len(asyncio.all_tasks())
                    yield Reading(number, killed, wrong, memory, descriptors, tasks, len(servers()))


def run() -> None:
    async def measure() -> None:
        async for reading in soak(queries=10_000, kills=100, readings=5):
            row(*reading)

    header("Queries", "Kills", "Wrong or failed", "Memory", "Descriptors", "Tasks", "Server processes")
    asyncio.run(measure())
