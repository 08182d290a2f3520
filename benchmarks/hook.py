"""What the hooks cost an agent: at the start, and with both events of a call that changes nothing and of an edit."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.cases import Workspace, commit_all, described_copy
from benchmarks.clients import PROGRAM
from benchmarks.edits import edit
from benchmarks.table import header, row, times

_SERVERS = (("ty", "server"), ("pyright-langserver", "--stdio"))
_EDITS, _TURNS = 5, 20


def _seconds(command: list[str], workspace: Workspace, variables: dict[str, str], event: str = "") -> float:
    given = json.dumps({"hook_event_name": event, "session_id": "benchmark", "tool_name": "Bash"}).encode()
    began = time.monotonic()
    subprocess.run(command, cwd=workspace.root, env=variables, input=given, capture_output=True, check=True)
    return time.monotonic() - began


def _measure(workspace: Workspace, variables: dict[str, str]) -> list[str]:
    def hook(event: str) -> float:
        return _seconds([PROGRAM, "hook", "claude"], workspace, variables, event)

    files, chance, after_edits = sorted(workspace.root.glob("sphinx/**/*.py")), random.Random(1), []
    start = hook("SessionStart")
    _seconds([PROGRAM, "--daemon", "diagnostics", "."], workspace, variables)  # the first check has ended by then
    quiet = median(hook("PreToolUse") + hook("PostToolUse") for _ in range(_TURNS))
    bare = median(_seconds([sys.executable, "-c", "pass"], workspace, variables) for _ in range(_TURNS))
    for number in range(_EDITS):
        before = hook("PreToolUse")
        edit(files, number, chance)
        after_edits.append(before + hook("PostToolUse"))
    return [
        *(f"{each:.2f} s" for each in (start, quiet)),
        times(quiet / bare),
        f"{median(after_edits):.2f} s",
        f"{max(after_edits):.2f} s",
    ]


def run() -> None:
    header("Server", "Start", "Nothing changed", "Beside `python -c pass`", "After an edit", "The longest")
    for command, argument in _SERVERS:
        case = json.loads(Path(__file__).with_name("edited").joinpath("sphinx.json").read_text())
        case["server"] |= {"command": command, "args": [argument]}
        with described_copy(case) as workspace, TemporaryDirectory() as sockets:
            variables = os.environ | {"OMDSH_HOME": str(workspace.config.parent), "XDG_RUNTIME_DIR": sockets}
            commit_all(workspace.root)
            try:
                row(command, *_measure(workspace, variables))
            finally:
                _seconds([PROGRAM, "daemon", "stop"], workspace, variables)
