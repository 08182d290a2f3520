"""Seeded moves and changes of signature, judged by each project's checker and its tests; and a large patch's time."""

import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.cases import commit_all, scratch_workspace
from benchmarks.clients import Ours
from benchmarks.reshaping_tasks import Task, tasks_for
from benchmarks.reshaping_tools import OurTool, Reshaper, Said, peer_for
from benchmarks.table import header, row
from benchmarks.tested_projects import DESCRIPTIONS, TestedProject, tested_copy

# How many tasks of each kind. A project whose check and tests take longer gets fewer.
_COUNTS = {"jinja2": 3, "zod": 2, "goldmark": 2}
_OUTCOMES = ("refused", "whole", "warned and whole", "warned and broken", "broken unawares")
_FILES, _CALLS_IN_A_FILE, _REPEATS = 30, 10, 3
_TY = {"command": "ty", "args": ["server"], "extensionToLanguage": {".py": "python"}}


def _outcome(project: TestedProject, task: Task, said: Said, old_errors: int) -> str:
    """Errors are counted, since they move with their code."""
    if said is Said.REFUSED:
        return "refused"
    is_whole = task.is_done(project) and len(project.errors()) <= old_errors and not project.run_tests().returncode
    if said is Said.WARNED:
        return "warned and whole" if is_whole else "warned and broken"
    return "whole" if is_whole else "broken unawares"


def _judge(project: TestedProject, tool: Reshaper, tasks: Sequence[Task], title: str) -> None:
    """Each task that is not plainly whole goes to standard error, to be read."""
    old_errors, counts, seconds = len(project.errors()), Counter[str](), list[float]()
    for task in (each for each in tasks if each.kind in tool.kinds):
        began = time.monotonic()
        said, words = tool.apply(task)
        seconds.append(time.monotonic() - began)
        outcome = _outcome(project, task, said, old_errors)
        project.undo()
        counts[outcome] += 1
        if outcome != "whole":
            print(f"{tool.name}, {outcome}: {task.arguments}\n{words}\n", file=sys.stderr)
    row(title, tool.name, len(seconds), *(counts[each] for each in _OUTCOMES), f"{median(seconds):.1f} s")


def measure(description: Path, count: int, seed: int = 1) -> None:
    with tested_copy(description) as project:
        tasks = tasks_for(project, count, random.Random(seed))
        with Ours(project.workspace) as client:
            _judge(project, OurTool(client), tasks, description.stem)
        with peer_for(project) as peer:
            if peer:
                _judge(project, peer, tasks, description.stem)


def time_a_large_patch() -> None:
    """Each new parameter has another name, so that the server has not seen the patched texts before."""
    seconds, total = list[float](), _FILES * _CALLS_IN_A_FILE
    with scratch_workspace(_TY) as workspace:
        (workspace.root / "prices.py").write_text("def price(count: int, unit: str) -> str:\n    return count * unit\n")
        users = (f'\n\ndef use{each}() -> str:\n    return price({each}, "kg")\n' for each in range(_CALLS_IN_A_FILE))
        text = "from prices import price\n" + "".join(users)
        for number in range(_FILES):
            (workspace.root / f"user{number}.py").write_text(text)
        commit_all(workspace.root)
        with Ours(workspace) as client:
            for number in range(_REPEATS + 1):
                began = time.monotonic()
                change = {"parameters": ["unit", "count", f"tax{number}: int"], "values": [f"tax{number}={number}"]}
                answer = client.text_of(operation="planSignature", file_path="prices.py", symbol="price", **change)
                seconds.append(time.monotonic() - began)
                assert f"in {_FILES + 1} files. Proved: " in answer, answer
    header("Server", "Calls", "Files", "Warm", "The first call")
    row("ty", total, _FILES + 1, f"{median(seconds[1:]):.2f} s", f"{seconds[0]:.2f} s")


def run() -> None:
    header("Project", "Tool", "Tasks", *map(str.capitalize, _OUTCOMES), "Median time")
    for description in DESCRIPTIONS:
        if description.stem in _COUNTS:
            measure(description, _COUNTS[description.stem])
    time_a_large_patch()
