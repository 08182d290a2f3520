"""Questions by name on a million lines, each asked twice, beside `git grep` and the server's own time."""

import json
import re
import subprocess
import time
from pathlib import Path
from typing import Any

import psutil

from benchmarks.cases import commit_all, described_copy
from benchmarks.clients import Ours
from benchmarks.table import header, row

_COLUMNS = ("Asked", "Answer", "First", "Again", "`git grep -w`", "Our processor time", "The server's")


def _processor_seconds(process: psutil.Process) -> tuple[float, float]:
    """Its own, and that of the servers below it."""
    return sum(process.cpu_times()[:2]), sum(sum(each.cpu_times()[:4]) for each in process.children(recursive=True))


def _outcome(question: dict[str, Any], text: str) -> str:
    if not all(re.search(rf"^(  \| )?{re.escape(place)}:", text, re.MULTILINE) for place in question["holds"]):
        return "**wrong**"
    return "right, with unchecked possible uses" if "not checked in time" in text else "right"


def _measure(case: dict[str, Any]) -> None:
    with described_copy(case) as workspace:
        commit_all(workspace.root)
        with Ours(workspace) as client:
            process = psutil.Process(client.process.pid)
            header(f"{case['name']}, {case['server']['command']}", *_COLUMNS[1:])
            for question in case["questions"]:
                seconds, outcomes, before = [], set(), _processor_seconds(process)
                for turn in range(2):
                    began = time.monotonic()
                    outcomes.add(_outcome(question, client.text_of(**question["call"])))
                    seconds.append(time.monotonic() - began)
                    if not turn:
                        spent = [now - then for now, then in zip(_processor_seconds(process), before, strict=True)]
                began, name = time.monotonic(), question["call"]["symbol"].rpartition(".")[2]
                subprocess.run(["git", "grep", "-nw", name], cwd=workspace.root, stdout=subprocess.PIPE)
                figures = (f"{each:.2f} s" for each in (*seconds, time.monotonic() - began, *spent))
                row("`{operation} {symbol}`".format(**question["call"]), " or ".join(sorted(outcomes)), *figures)
            peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
            print(f"\nOur peak memory: {int(peak) // 1024} MB")


def run() -> None:
    for path in sorted(Path(__file__).with_name("million").glob("*.json")):
        case = json.loads(path.read_text())
        for server in case["servers"]:
            _measure(case | {"server": server})
