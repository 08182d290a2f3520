"""Which test files run each function: every function is made to say that it has run, and each file is run alone.

A description in traced/ adds to the one of the same name in tested/, if there is one.
"""

import hashlib
import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.cases import TOOLS, Place, described_copy
from benchmarks.functions import Function, begin_with, functions_in
from benchmarks.tested_projects import DESCRIPTIONS, TestedProject

_RAN = re.compile(r"FUNCTION (\d+) RAN")


class _Signal(NamedTuple):
    """A statement that prints `$TEXT` only the first time, and what the file needs for its `$FLAG`."""

    statement: str
    declaration: str = ""


_SIGNALS = {
    ".py": _Signal(
        'hasattr(__import__("os"), "$FLAG") or setattr(__import__("os"), "$FLAG", __import__("os").write(2, b"$TEXT"))'
    ),
    ".ts": _Signal('(globalThis as any).$FLAG ??= process.stderr.write("$TEXT");'),
    ".go": _Signal('if !$FLAG { $FLAG = true; println("$TEXT") };', "\nvar $FLAG bool\n"),
}


class Traced(NamedTuple):
    """A function that some test runs."""

    name: str
    place: Place
    test_files: list[str]


def traced_cases() -> list[dict[str, Any]]:
    tested = {each.name: json.loads(each.read_text()) for each in DESCRIPTIONS}
    descriptions = sorted(Path(__file__).with_name("traced").glob("*.json"))
    return [tested.get(each.name, {}) | json.loads(each.read_text()) | {"title": each.stem} for each in descriptions]


def files_of_tests(case: dict[str, Any], root: Path) -> list[str]:
    return sorted(each.relative_to(root).as_posix() for each in root.glob(case["test_files"]))


def traced_functions(case: dict[str, Any]) -> list[Traced]:
    """Kept in .tools until the description changes."""
    recipe = json.dumps([case[key] for key in ("download", "sources", "test_files", "tests")])
    kept = TOOLS / "traces" / f"{case['title']}-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}.json"
    if not kept.exists():
        with described_copy(case) as workspace, TemporaryDirectory() as output:
            traced = _trace(TestedProject(case, workspace, output))
        kept.parent.mkdir(exist_ok=True)
        kept.write_text(json.dumps(traced))
    return [Traced(name, Place(*place), files) for name, place, files in json.loads(kept.read_text())]


def _trace(project: TestedProject) -> list[Traced]:
    functions, runners = _add_signals(project), defaultdict[Function, list[str]](list)
    for file in files_of_tests(project.case, project.root):
        tests = project.run_tests(file)
        if tests.returncode:
            print(f"{project.case['title']}: {file} does not pass, and counts as far as it ran", file=sys.stderr)
        for number in set(_RAN.findall(tests.stdout)):
            runners[functions[int(number)]].append(file)
    assert runners, f"the tests of {project.case['title']} ran no function"
    return [Traced(each.name, each.place, runners[each]) for each in functions if each in runners]


def _add_signals(project: TestedProject) -> list[Function]:
    """Each function prints its index in the result."""
    signal, functions = _SIGNALS[project.extension], list[Function]()
    for path in project.sources():
        statements, declarations = dict[Function, str](), ""
        for function in (each for each in functions_in(project.root, path) if each.name):
            flag, text = f"ran{len(functions)}", f"FUNCTION {len(functions)} RAN"
            statements[function] = signal.statement.replace("$FLAG", flag).replace("$TEXT", text)
            declarations += signal.declaration.replace("$FLAG", flag)
            functions.append(function)
        begin_with(project.root / path, statements)
        with (project.root / path).open("a") as file:
            file.write(declarations)
    return functions
