"""After a random edit, does one call of `diagnostics` find the new errors of the project's checker, and as quickly?"""

import json
import os
import random
import re
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import astuple, define

from benchmarks.cases import Workspace, commit_all, described_copy
from benchmarks.checkers import Line, errors_in
from benchmarks.clients import Ours
from benchmarks.edits import EXTENSIONS, edit
from benchmarks.table import header, row, times

_HERE = Path(__file__).parent
_PYRIGHT = {"command": "pyright-langserver", "args": ["--stdio"]}
_RUNS: Sequence[tuple[str, dict[str, Any]]] = [
    ("edited/jinja2", {}),
    ("edited/jinja2", _PYRIGHT),
    ("edited/sphinx", {}),
    ("projects/rxjs", {}),
    ("uses/bbolt", {}),
    ("uses/syn", {}),
    ("uses/asm", {}),
    ("uses/leveldb", {}),
    ("projects/angular-shop", {}),
    ("projects/astro-shop", {}),
]
_EDITS = 12
_OLD_ERRORS = {".py": "planted_{}: int = ''", ".ts": "export const planted_{}: number = '';"}
_OURS = re.compile(r"(?m)^(\S+?):(\d+):\d+: (error|warning): (.*)")


@define
class Tally:
    broken: int = 0
    """The files in which the checker found a new error."""
    missed: int = 0
    old_shown: int = 0
    unfinished: int = 0
    seconds: float = 0
    checker_seconds: float = 0


def _identity(root: Path, at: Line) -> tuple[str, str]:
    """What an error keeps when its line or its file moves."""
    lines = (root / at[0]).read_text(errors="replace").split("\n") if (root / at[0]).exists() else []
    return os.path.basename(at[0]), "".join(lines[at[1] - 1 : at[1]]).strip()


def measure(workspace: Workspace, server: dict[str, Any], edits: int, seed: int) -> Tally:
    root, chance, tally, name = workspace.root, random.Random(seed), Tally(), os.path.basename(server["command"])
    extension = next(each for each in EXTENSIONS if each in server.get("beside", server)["extensionToLanguage"])
    files = sorted(each for each in root.rglob(f"*{extension}") if "test" not in str(each.relative_to(root)))
    can_have_old_errors = extension in _OLD_ERRORS and name != "ngserver"  # after one, ngc checks no template
    for number, path in enumerate(files[::5] if can_have_old_errors else ()):
        path.write_text(f"{path.read_text()}\n{_OLD_ERRORS[extension].format(number)}\n")
    with TemporaryDirectory() as output, Ours(workspace) as client:
        before = Counter(_identity(root, at) for at in errors_in(name, root, output))
        commit_all(root)
        client.text_of(operation="diagnostics", file_path=".")
        for number in range(edits):
            edit(files, number, chance)
            began = time.monotonic()
            answer = client.text_of(operation="diagnostics")
            answered = time.monotonic()
            errors = errors_in(name, root, output)
            tally.seconds += answered - began
            tally.checker_seconds += time.monotonic() - answered
            new = Counter(_identity(root, at) for at in errors) - before
            broken, listed = {at[0] for at in errors if _identity(root, at) in new}, _OURS.findall(answer)
            sure = (_identity(root, (path, int(line))) for path, line, _, text in listed if "may be older" not in text)
            tally.broken += len(broken)
            tally.missed += len(broken - {path for path, *_ in listed})
            tally.old_shown += sum("planted_" in each[1] and each in before for each in sure)
            tally.unfinished += answer.startswith("LSP_") or "in time" in answer
            for words in (["reset", "--hard"], ["clean", "-fd"]):
                subprocess.run(["git", *words], cwd=root, check=True, capture_output=True)
    return tally


def run() -> None:
    header(
        "Project", "Server", "Broken files", "Missed", "Old errors shown", "Unfinished", "dsh-lsp", "Checker", "Ratio"
    )
    for name, server in _RUNS:
        case = json.loads((_HERE / f"{name}.json").read_text())
        case["server"] |= server
        with described_copy(case) as workspace:
            *counts, ours, theirs = astuple(measure(workspace, case["server"], _EDITS, seed=1))
        row(case["name"], case["server"]["command"], *counts, f"{ours:.1f} s", f"{theirs:.1f} s", times(ours / theirs))
