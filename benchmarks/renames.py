"""Renames of random names of every kind, judged by each project's checker and its tests; and the proof's own time."""

import asyncio
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

from benchmarks.cases import Place, commit_all, described_copy
from benchmarks.checkers import Line
from benchmarks.clients import Ours
from benchmarks.table import header, row
from benchmarks.tested_projects import DESCRIPTIONS, TestedProject, tested_copy
from dsh_lsp import mount
from dsh_tool_lsp.meaning.proof.prover import Prover

_RENAMES, _REPEATS = 30, 5
_POSSIBLE = re.compile(r"(?m)^note: possible use: (\S+?):(\d+):.*\n?")
_NO_OWN_NAME = re.compile(r"__\w+__|self|this|fn|if|else|for|while|loop|match|return|break|continue|func|function")
_OUTCOMES = ("refused", "whole", "warned and whole", "warned and broken", "broken unawares")
# Each is written in more than 20 files.
_TIMED = {
    "edited/jinja2": ("src/jinja2/environment.py", "Environment"),
    "projects/rxjs": ("src/internal/util/isFunction.ts", "isFunction"),
    "projects/goldmark": ("text/reader.go", "Reader"),
}


def _renames(project: TestedProject, client: Ours, chance: random.Random) -> Iterator[tuple[Place, str]]:
    """Of the project's own names. Every other one gets a name that the project has elsewhere, with the same capital."""
    names = ((name, at) for name, at in project.random_names(chance) if _is_own(client, name, at))
    for number, (name, at) in enumerate(names):
        others = (each for each, _ in names if each != name and each[0].isupper() == name[0].isupper())
        yield at, next(others) if number % 2 else f"{name}_anew" if name.islower() else f"{name}Anew"


def _is_own(client: Ours, name: str, at: Place) -> bool:
    """Whether a file of the project declares it. A module and a library's name are not for a rename."""
    for path, line, character in client.ask("goToDefinition", at).places[:1]:
        if not Path(path).is_absolute() and "node_modules" not in path and not _NO_OWN_NAME.fullmatch(name):
            written = (client.root / path).read_text().split("\n")[line - 1]
            return written.startswith(name, character - 1) and not re.match(r"\s*(import|from|package) ", written)
    return False


def _outcome(project: TestedProject, answer: str, before: set[Line]) -> str:
    command = re.search(r"To apply it: (.*)", answer)
    if command is None:
        return "refused"
    subprocess.run(command[1], shell=True, check=True)
    moved = re.findall(r"(?m)^rename to (.*)", Path(command[1].split()[-1]).read_text())
    is_broken = any(path not in moved for path, _ in project.errors() - before) or project.run_tests().returncode
    project.undo()
    if "\nwarning: " in answer:
        return "warned and broken" if is_broken else "warned and whole"
    return "broken unawares" if is_broken else "whole"


def measure(description: Path, count: int = _RENAMES, seed: int = 1) -> None:
    """Each answer that is not plainly whole goes to standard error, to be read."""
    counts, seconds = Counter[str](), list[float]()
    with tested_copy(description) as project, Ours(project.workspace) as client:
        before, renames = project.errors(), _renames(project, client, random.Random(seed))
        for _ in range(count):
            (at, name), began = next(renames), time.monotonic()
            where = {"file_path": at.path, "line": at.line, "character": at.character}
            answer = client.text_of(operation="planRename", new_name=name, **where)
            seconds.append(time.monotonic() - began)
            outcome = _outcome(project, answer, before)
            counts.update([outcome, *(["proved"] if ". Proved" in answer and "only in part" not in answer else [])])
            if outcome != "whole":
                print(f"{outcome}: {at.path}:{at.line}:{at.character} {name}\n{answer}\n", file=sys.stderr)
    row(description.stem, count, counts["proved"], *(counts[each] for each in _OUTCOMES), f"{median(seconds):.1f} s")


def run() -> None:
    header("Project", "Renames", "Proved", *map(str.capitalize, _OUTCOMES), "Median time")
    for description in DESCRIPTIONS:
        measure(description)


async def _time_the_proof(case: dict[str, Any], path: str, symbol: str) -> None:
    """Each new name is another, so that the server has not seen the patched texts before."""
    proofs, calls, prove = list[float](), list[float](), Prover.prove

    async def timed(*arguments: Any) -> object:
        began = time.monotonic()
        proof = await prove(*arguments)
        proofs.append(time.monotonic() - began)
        return proof

    with described_copy(case) as workspace, patch.object(Prover, "prove", timed):
        commit_all(workspace.root)
        async with mount(workspace.root, config=workspace.config) as lsp:
            for number in range(_REPEATS + 1):
                began, name = time.monotonic(), f"{symbol}{number}"
                arguments = {"operation": "planRename", "file_path": path, "symbol": symbol, "new_name": name}
                result = await lsp.tools[0].call(arguments)
                calls.append(time.monotonic() - began)
                data = result.data or {}
                assert data.get("proved"), result.text
    times = (f"{median(each[1:]):.2f} s" for each in (proofs, calls))
    row(
        case["name"],
        case["server"]["command"],
        data["files"],
        data["total"],
        *times,
        f"{proofs[0]:.2f} s",
    )


def run_proofs() -> None:
    header("Project", "Server", "Files", "Places", "Proof", "Whole call", "The first proof")
    for name, target in _TIMED.items():
        asyncio.run(_time_the_proof(json.loads((Path(__file__).parent / f"{name}.json").read_text()), *target))
