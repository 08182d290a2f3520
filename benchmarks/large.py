"""Questions by name on a million lines, each asked twice, beside `git grep` and the server's own time."""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import psutil

from benchmarks.cases import Workspace, commit_all, described_copy, scratch_workspace
from benchmarks.clients import PROGRAM, Ours
from benchmarks.table import header, row

_TURNS = 11
_COLUMNS = ("Asked", "Answer", "First", "Again", "`git grep -w`", "Our processor time", "The server's")


def _processor_seconds(process: psutil.Process) -> tuple[float, float]:
    """Its own, and that of the programs below it, running or ended."""
    running = sum(sum(each.cpu_times()[:4]) for each in process.children(recursive=True))
    return sum(process.cpu_times()[:2]), running + sum(process.cpu_times()[2:4])


def _outcome(question: dict[str, Any], text: str) -> str:
    if not all(re.search(rf"^(  \| )?{re.escape(place)}:", text, re.MULTILINE) for place in question["holds"]):
        return "**wrong**"
    return "right, with unchecked possible uses" if "not checked in time" in text else "right"


def _measure(case: dict[str, Any]) -> None:
    with (
        described_copy(case) as workspace,
        TemporaryDirectory() as cache,
        patch.dict(os.environ, DSH_LSP_CACHE_DIR=cache),
    ):
        commit_all(workspace.root)
        with Ours(workspace) as client:
            process = psutil.Process(client.process.pid)
            header(f"{case['name']}, {case['server']['command']}", *_COLUMNS[1:])
            for question in case["questions"]:
                seconds, outcomes, before = [], [], _processor_seconds(process)
                for turn in range(2):
                    began = time.monotonic()
                    outcomes.append(_outcome(question, client.text_of(**question["call"])))
                    seconds.append(time.monotonic() - began)
                    if not turn:
                        spent = [now - then for now, then in zip(_processor_seconds(process), before, strict=True)]
                grep = _seconds(["git", "grep", "-nw", question["call"]["symbol"].rpartition(".")[2]], workspace.root)
                figures = (f"{each:.2f} s" for each in (*seconds, grep, *spent))
                outcome = "; then ".join(dict.fromkeys(outcomes))
                row("`{operation} {symbol}`".format(**question["call"]), outcome, *figures)
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
        print(f"\nOur peak memory: {int(peak) // 1024} MB.")
        _measure_a_new_process(case, workspace)


def _measure_a_new_process(case: dict[str, Any], workspace: Workspace) -> None:
    """The plain command with saved facts. Its own start is the same command where two small files declare the name."""
    name = case["questions"][0]["call"]["symbol"]
    command = [PROGRAM, "definition", name, "--config", str(workspace.config)]
    with scratch_workspace(case["server"]) as small:
        for file, text in case["declaring it twice"].items():
            (small.root / file).write_text(text)
        runs = (command, workspace.root), (command, small.root), (["git", "grep", "-nw", name], workspace.root)
        turns = [[_seconds(*each) for each in runs] for _ in range(_TURNS)]
    whole, start, grep = map(median, zip(*turns, strict=True))
    print(
        f"A new process: {whole:.2f} s, of which its start is {start:.2f} s. "
        f"The rest is {(whole - start) / grep:.1f}x `git grep -w`, at {grep:.2f} s."
    )


def _seconds(command: list[str], folder: Path) -> float:
    began = time.monotonic()
    subprocess.run(command, cwd=folder, capture_output=True)
    return time.monotonic() - began


def run() -> None:
    for path in sorted(Path(__file__).with_name("million").glob("*.json")):
        case = json.loads(path.read_text())
        for server in case["servers"]:
            _measure(case | {"server": server})
