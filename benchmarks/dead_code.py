"""Dead code, judged by each project's checker and by running its tests."""

import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.cases import TOOLS, Place, commit_all
from benchmarks.checkers import Line, errors_in
from benchmarks.clients import Ours
from benchmarks.functions import begin_with, functions_in
from benchmarks.table import header, row
from benchmarks.tested_projects import DESCRIPTIONS, TestedProject, tested_copy

_PLANTED = 20
_DECLARED = re.compile(r"(?m)^(\S+:\d+:\d+): (?:\(.*?\) )?(\w+) (?:\S*\.)?(\w+)\S*.* \(lines (\d+)-(\d+)\)$")
_OF_AN_IMPORT = re.compile(r"\s*(import |from |(pub )?use |export (type )?\{|\w+( as \w+)?,?$)")
_RAN = re.compile(r'(?<!")DEAD CODE RAN (\S+?):(\d+)')  # a compiler's warning may quote the statement


class _Habits(NamedTuple):
    """Of a language: a file for the planted functions, and a statement that shows that a body has run."""

    file: str
    start: str
    function: str
    alarm: str


_HABITS = {
    ".py": _Habits("planted.py", "", "def {}(): ...\n", '__import__("os").write(2, b"{}")'),
    ".ts": _Habits("src/planted.ts", "", "export function {}() {{}}\n", 'console.error("{}");'),
    ".go": _Habits("planted/planted.go", "package planted\n", "func {}() {{}}\n", 'println("{}");'),
    ".rs": _Habits("src/bin/planted.rs", "fn main() {}\n", "fn {}() {{}}\n", 'assert!(false, "{}");'),
}


def _function_names(project: TestedProject, client: Ours) -> Iterator[str]:
    """Each once, and from a file that is drawn first."""
    chance, paths, seen = random.Random(1), project.sources(), {"init", "main", "constructor"}
    while True:
        listed = _DECLARED.findall(client.text_of(operation="documentSymbol", file_path=chance.choice(paths)))
        names = {each[2] for each in listed if each[1] in ("function", "method") and not each[2].startswith("__")}
        if fresh := sorted(names - seen - {"catch", "default", "function", "enum", "void", "null", "instanceof"}):
            seen.add(name := chance.choice(fresh))
            yield name


def _run_by_the_tests(project: TestedProject, answer: str) -> set[Line]:
    """Each function in the listed code is made to say that it has run."""
    habits, dead = _HABITS[project.extension], dict[str, set[int]]()
    for at, _, _, first, last in _DECLARED.findall(answer):
        dead.setdefault(Place.parse(at).path, set()).update(range(int(first), int(last) + 1))
    for path, lines in dead.items():
        listed = [each for each in functions_in(project.root, path) if each.body_line in lines]
        alarms = {each: habits.alarm.format(f"DEAD CODE RAN {path}:{each.body_line} ") for each in listed}
        begin_with(project.root / path, alarms)
    tests = project.run_tests()
    project.undo()
    ran = {(path, int(line)) for path, line in _RAN.findall(tests.stdout)}
    assert ran or tests.returncode == 0, tests.stdout[-2000:]
    return ran


def _still_needed(answer: str, checker: str, root: Path) -> set[Line]:
    """The errors that other code has once each listed declaration is called otherwise. An import may go with it."""
    with TemporaryDirectory() as output:
        before, dead = errors_in(checker, root, output), set[Line]()
        for at, _, name, first, last in _DECLARED.findall(answer):
            path, line, _ = Place.parse(at)
            lines = (root / path).read_text().split("\n")
            lines[line - 1] = re.sub(rf"\b{name}\b", f"{name}Gone", lines[line - 1], count=1)
            (root / path).write_text("\n".join(lines))
            dead.update((path, number) for number in range(int(first), int(last) + 1))
        new = errors_in(checker, root, output) - before - dead
    return {
        (path, line) for path, line in new if not _OF_AN_IMPORT.match((root / path).read_text().split("\n")[line - 1])
    }


def _usual_tool(extension: str, root: Path, planted: str) -> str:
    if extension == ".py":
        name, command = "vulture", [sys.executable, "-m", "vulture", "."]
    elif extension == ".ts":
        subprocess.run(["npm", "install", "--silent", "--prefix", TOOLS / "ts-prune", "ts-prune@0.10"], check=True)
        name, command = "ts-prune", [str(TOOLS / "ts-prune/node_modules/.bin/ts-prune")]
    else:
        return ""
    began = time.monotonic()
    lines = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.splitlines()
    found = sum(planted in each for each in lines)
    return f"{name}: {len(lines)} listed, {found} of the planted, {time.monotonic() - began:.0f} s"


def run() -> None:
    found_of = f"Found of {_PLANTED} planted"
    header("Project", "Listed", "The checker needs", "The tests run", found_of, "Calls", "Time", "The usual tool")
    for description in DESCRIPTIONS:
        with tested_copy(description) as project:
            root, habits = project.root, _HABITS[project.extension]
            with Ours(project.workspace) as client:
                names = list(islice(_function_names(project, client), _PLANTED))
            (root / habits.file).parent.mkdir(exist_ok=True)
            (root / habits.file).write_text(habits.start + "".join(map(habits.function.format, names)))
            commit_all(root)
            began, calls, answer = time.monotonic(), 0, "in time"
            with Ours(project.workspace) as client:
                while "in time" in answer:
                    calls, answer = calls + 1, client.text_of(operation="findUnused")
            seconds, listed = time.monotonic() - began, _DECLARED.findall(answer)
            found = sum(at.startswith(habits.file) for at, *_ in listed)
            usual, ran = _usual_tool(project.extension, root, habits.file), _run_by_the_tests(project, answer)
            needed = _still_needed(answer, project.case["server"]["command"], root)
        for path, line in sorted(ran | needed):
            print(f"alive: {path}:{line}", file=sys.stderr)
        row(description.stem, len(listed), len(needed), len(ran), found, calls, f"{seconds:.0f} s", usual)
