"""What a session and its export keep in the cache, in a project that is mostly data."""

import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.cases import commit_all
from benchmarks.clients import PROGRAM
from benchmarks.table import header, row, times

_SERVER = {"command": "ty", "args": ["server"], "extensionToLanguage": {".py": "python"}}
_OLD_ERROR = "old: int = ''\n"
_PATIENCE_SECONDS = 300


class _Data(NamedTuple):
    title: str
    files: int
    size: int
    repository: str = ""
    """Whether git tracks the data, or only the sources. Empty if there is no repository."""


_CASES = (
    _Data("No data", 0, 0),
    _Data("200 files, no repository", 200, 860_000),
    _Data("100,000 files, no repository", 100_000, 100),
    _Data("100,000 files, untracked", 100_000, 100, "sources"),
    _Data("350 files, tracked and touched", 350, 860_000, "all"),
)


def _write(root: Path, data: _Data) -> None:
    (root / ".dsh").mkdir(parents=True)
    (root / ".dsh" / "lsp.json").write_text(json.dumps({"servers": {"python": _SERVER}}))
    (root / "pay.py").write_text("def pay(): ...\n")
    (root / "till.py").write_text(f"from pay import pay\npay()\n{_OLD_ERROR}")
    if data.repository == "sources":
        commit_all(root)
    chance = random.Random(1)
    for number in range(data.files):
        path = root / "data" / str(number // 1000) / f"{number}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(chance.randbytes(data.size // 2).hex())
    if data.repository == "all":
        commit_all(root)
        for path in root.glob("data/*/*"):
            os.utime(path, (0, 0))


def _seconds_until(holds: Callable[[], object]) -> float:
    began = time.monotonic()
    while not holds():
        if time.monotonic() - began > _PATIENCE_SECONDS:
            raise TimeoutError
        time.sleep(0.02)
    return time.monotonic() - began


def _megabytes(folder: Path) -> str:
    said = subprocess.run(["du", "-sk", folder], capture_output=True, text=True, check=True).stdout
    return f"{int(said.split()[0]) / 1024:.1f} MB"


def _measure(root: Path, cache: Path, variables: dict[str, str]) -> list[float]:
    """Until the first check is recorded, until an edit is told, and the same where the start must be exported."""

    def hook(event: str) -> str:
        given = json.dumps({"hook_event_name": event, "session_id": "benchmark"})
        command = [PROGRAM, "hook", "claude"]
        return subprocess.run(command, cwd=root, env=variables, input=given, capture_output=True, text=True).stdout

    def edit(parameter: str) -> float:
        hook("PreToolUse")
        (root / "pay.py").write_text(f"def pay({parameter}): ...\n")
        return _seconds_until(lambda: f"`{parameter}`" in hook("PostToolUse"))

    start = _seconds_until(lambda: not hook("SessionStart")) + _seconds_until(lambda: any(cache.glob("problems-*/1-*")))
    recorded = edit("cents")
    shutil.rmtree(next(cache.glob("problems-*")))
    return [start, recorded, edit("euros")]


def run() -> None:
    header("Data", "Project", "Cache", "First check", "After an edit", "With an export")
    plain: list[float] = []
    for data in _CASES:
        with TemporaryDirectory() as scratch, TemporaryDirectory() as sockets:
            root, cache = Path(scratch, "project").resolve(), Path(scratch, "cache")
            variables = os.environ | {
                "OMDSH_HOME": scratch,
                "XDG_RUNTIME_DIR": sockets,
                "DSH_LSP_CACHE_DIR": str(cache),
            }
            _write(root, data)
            try:
                seconds = _measure(root, cache, variables)
            finally:
                subprocess.run([PROGRAM, "daemon", "stop"], cwd=root, env=variables, capture_output=True)
            plain = plain or seconds
            cells = (f"{own:.1f} s ({times(own / base)})" for own, base in zip(seconds, plain, strict=True))
            row(data.title, _megabytes(root), _megabytes(cache), *cells)
