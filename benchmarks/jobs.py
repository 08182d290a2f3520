"""Whole jobs against each project's own checker: renames of random declarations, and dead code."""

import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.cases import TOOLS, Place, commit_all, described_copy
from benchmarks.checkers import Line, errors_in
from benchmarks.clients import Ours
from benchmarks.edits import EXTENSIONS
from benchmarks.table import header, row

_PROJECTS = ("edited/jinja2", "projects/rxjs", "uses/bbolt", "uses/asm")
_RENAMES, _PLANTED = 10, 20
_DECLARED = re.compile(r"(?m)^(\S+:\d+:\d+): (?:\(.*?\) )?(\w+) (?:\S*\.)?(\w+)\S*.* \(lines (\d+)-(\d+)\)$")
_POSSIBLE = re.compile(r"(?m)^note: possible use: (\S+?):(\d+):.*\n?")
_OF_AN_IMPORT = re.compile(r"\s*(import |from |export (type )?\{|\w+,?$)")
_DEAD_FILES = {
    ".py": ("planted.py", "{}", "def {}(): ...\n"),
    ".ts": ("src/planted.ts", "{}", "export function {}() {{}}\n"),
    ".go": ("planted/planted.go", "package planted\n{}", "func {}() {{}}\n"),
    ".java": ("src/Planted.java", "class Planted {{\n{}}}\n", "static void {}() {{}}\n"),
}


def _cases() -> Iterator[tuple[dict[str, Any], str]]:
    for name in _PROJECTS:
        case = json.loads((Path(__file__).parent / f"{name}.json").read_text())
        yield case, next(each for each in EXTENSIONS if each in case["server"]["extensionToLanguage"])


def _random_declarations(client: Ours, extension: str, count: int, kinds: str) -> dict[str, Place]:
    """By name, each from a file that is drawn first."""
    paths = sorted(each.relative_to(client.root).as_posix() for each in client.root.rglob(f"*{extension}"))
    paths = [each for each in paths if not re.search(r"test|node_modules|^(dist|docs|examples)/", each)]
    chance, found = random.Random(1), dict[str, Place]()
    while len(found) < count:
        listed = _DECLARED.findall(client.text_of(operation="documentSymbol", file_path=chance.choice(paths)))
        if some := [each for each in listed if each[1] in kinds.split() and not re.match("__|init$|main$", each[2])]:
            at, _, name, *_ = chance.choice(some)
            found[name] = Place.parse(at)
    return found


def run_renames() -> None:
    header("Project", "Renames", "Refused", "Whole", "Broken unawares", "Bytes each, possible uses aside", "Time each")
    for case, extension in _cases():
        counts, seconds = Counter[str](), 0.0
        with described_copy(case) as workspace, TemporaryDirectory() as output, Ours(workspace) as client:
            root, checker = workspace.root, case["server"]["command"]
            commit_all(root)
            before = errors_in(checker, root, output)
            for name, at in _random_declarations(client, extension, _RENAMES, "function method class struct").items():
                began, where = time.monotonic(), {"file_path": at.path, "line": at.line, "character": at.character}
                answer = client.text_of(operation="planRename", new_name=f"{name}Anew", **where)
                seconds += time.monotonic() - began
                if not (command := re.search(r"To apply it: (.*)", answer)):
                    counts["refused"] += 1
                    continue
                subprocess.run(command[1], shell=True, check=True)
                listed = {(path, int(line)) for path, line in _POSSIBLE.findall(answer)}
                new = {each for each in errors_in(checker, root, output) - before if "Anew." not in each[0]}
                counts.update(whole=not new, broken=bool(new - listed), size=len(_POSSIBLE.sub("", answer)))
                subprocess.run("git reset -q --hard && git clean -fdq", shell=True, cwd=root, check=True)
        size = counts["size"] // max(_RENAMES - counts["refused"], 1)
        row(
            case["name"],
            _RENAMES,
            counts["refused"],
            counts["whole"],
            counts["broken"],
            size,
            f"{seconds / _RENAMES:.1f} s",
        )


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


def run_unused() -> None:
    header("Project", "Listed", "Still needed", f"Found of {_PLANTED} planted", "Calls", "Time", "The usual tool")
    for case, extension in _cases():
        with described_copy(case) as workspace:
            root, (planted, whole, each) = workspace.root, _DEAD_FILES[extension]
            with Ours(workspace) as client:
                names = _random_declarations(client, extension, _PLANTED, "function method")
            (root / planted).parent.mkdir(exist_ok=True)
            (root / planted).write_text(whole.format("".join(map(each.format, names))))
            commit_all(root)
            began, calls, answer = time.monotonic(), 0, "in time"
            with Ours(workspace) as client:
                while "in time" in answer:
                    calls, answer = calls + 1, client.text_of(operation="findUnused")
            seconds, listed = time.monotonic() - began, _DECLARED.findall(answer)
            lines = {
                line
                for at, _, _, first, last in listed
                if at.startswith(planted)
                for line in range(int(first), int(last) + 1)
            }
            found, usual = min(len(lines), _PLANTED), _usual_tool(extension, root, planted)
            needed = _still_needed(answer, case["server"]["command"], root)
        row(case["name"], len(listed), len(needed), found, calls, f"{seconds:.0f} s", usual)
