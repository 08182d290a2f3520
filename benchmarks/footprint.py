"""What the product costs beside the servers: its start, its memory, and the search behind `mentions`."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil

from benchmarks.cases import Case, Place
from benchmarks.clients import PROGRAM, Ours
from benchmarks.synthetic import QUERIED, synthetic
from benchmarks.table import header, milliseconds, row, times

_LIBRARIES = "import asyncio, attrs, cattrs, pluggy"
_COMMON_NAME = Place("django/db/models/fields/related_descriptors.py", 1325, 13)  # a method named `set`


def in_turns(turns: int, *actions: Callable[[], object]) -> list[float]:
    """The median seconds of each action."""
    seconds: list[list[float]] = [[] for _ in actions]
    for _ in range(turns):
        for action, own in zip(actions, seconds, strict=True):
            started = time.perf_counter()
            action()
            own.append(time.perf_counter() - started)
    return list(map(median, seconds))


def _peak_memory(client: Ours) -> str:
    status = Path(f"/proc/{client.process.pid}/status").read_text()
    [kibibytes] = re.findall(r"VmHWM:\s*(\d+)", status)
    return f"{int(kibibytes) * 1024 / 1e6:.0f} MB"


def run() -> None:
    header("Measure", "Result", "Beside", "Ratio")
    with synthetic() as workspace:
        tools, imports = in_turns(
            40,
            lambda: subprocess.check_output([PROGRAM, "tools", "--config", workspace.config], cwd=workspace.root),
            lambda: subprocess.check_output([sys.executable, "-c", _LIBRARIES]),
        )
    row("`dsh-lsp tools`", milliseconds(tools), f"{milliseconds(imports)} for `{_LIBRARIES}`", times(tools / imports))

    django = Case.load("django")
    with django.copy() as workspace, Ours(workspace) as client:
        client.ask_until_complete(django)
        wide, plain = in_turns(
            9,
            lambda: client.ask("findReferences", django.use, mentions=True),
            lambda: client.ask("findReferences", django.use),
        )
        row("`mentions` on Django", milliseconds(wide), f"{milliseconds(plain)} without", times(wide / plain))
        assert client.ask("findReferences", _COMMON_NAME).possible
        row("peak memory of `dsh-lsp mcp` on Django", _peak_memory(client), "", "")

    with synthetic(100_000) as workspace, Ours(workspace) as client:
        for _ in range(100):
            assert client.ask("hover", QUERIED).found_something
        row("peak memory of `dsh-lsp mcp` among 100,000 files", _peak_memory(client), "", "")
        for _ in range(8):
            [server] = psutil.Process(client.process.pid).children()
            server.kill()
            assert client.ask("hover", QUERIED).found_something
        row("the same, after the server was killed 8 times", _peak_memory(client), "", "")
