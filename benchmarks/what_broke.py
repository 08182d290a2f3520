"""Rename a declaration and none of its uses. Does one call of `diagnostics` name every file that the compiler does?"""

import json
import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.cases import Place, commit_all, described_copy
from benchmarks.clients import Ours
from benchmarks.every_use import USES
from benchmarks.table import header, row, times

_PROJECTS = ("bbolt", "asm", "leveldb", "syn")
_EDITS = 5
_COLUMNS = ("Broken files", "Missed", "Older problems shown", "Left after undoing")
_ERROR = re.compile(r"^(?!note: )([^\s:]+):(\d+):(?:\d+:)? (?:fatal )?error\b", re.MULTILINE)
_GO_ERROR = re.compile(r"^([^\s:]+\.go):(\d+):", re.MULTILINE)

Lines = set[tuple[str, int]]


def _commands(name: str, root: Path, output: str) -> list[list[str]]:
    if name == "bbolt":
        return [["go", "build", "-gcflags=-e", "./..."]]
    if name == "asm":
        return [["javac", "-Xmaxerrs", "9999", "-d", output, *map(str, root.rglob("*.java"))]]
    if name == "syn":
        return [["cargo", "check", "--quiet", "--message-format", "short", "--target-dir", output]]
    return [[*unit["arguments"], "-fsyntax-only"] for unit in json.loads((root / "compile_commands.json").read_text())]


def _errors(text: str, root: Path, pattern: re.Pattern[str] = _ERROR) -> Lines:
    return {(os.path.relpath(root / path, root), int(line)) for path, line in pattern.findall(text)}


def _compiled(name: str, root: Path, output: str) -> Lines:
    runs = [subprocess.run(each, cwd=root, capture_output=True, text=True) for each in _commands(name, root, output)]
    return _errors("".join(run.stderr for run in runs), root, _GO_ERROR if name == "bbolt" else _ERROR)


def _measure(case: dict[str, Any]) -> tuple[Counter[str], float, float]:
    """The counts, our seconds and the compiler's."""
    counts, ours, theirs = Counter[str](), 0.0, 0.0
    widest = sorted(case["symbols"], key=lambda each: -len({use.partition(":")[0] for use in each["uses"]}))
    with described_copy(case) as workspace, TemporaryDirectory() as output, Ours(workspace) as client:
        root = workspace.root
        older = _compiled(case["name"], root, output)
        (root / ".gitignore").write_text("target/\n.cache/\n")
        commit_all(root)
        client.ask("findReferences", Place.parse(widest[0]["at"]))
        for symbol in widest[:_EDITS]:
            at = Place.parse(symbol["at"])
            original = (root / at.path).read_text()
            lines, end = original.split("\n"), at.character - 1 + len(symbol["name"])
            lines[at.line - 1] = f"{lines[at.line - 1][:end]}2{lines[at.line - 1][end:]}"
            (root / at.path).write_text("\n".join(lines))
            began = time.monotonic()
            said = _errors(client.text_of(operation="diagnostics"), root)
            answered = time.monotonic()
            broken = {path for path, _ in _compiled(case["name"], root, output) - older}
            ours, theirs = ours + answered - began, theirs + time.monotonic() - answered
            (root / at.path).write_text(original)
            left = _errors(client.text_of(operation="diagnostics"), root)
            sizes = len(broken), len(broken - {path for path, _ in said}), len(said & older), len(left)
            counts.update(dict(zip(_COLUMNS, sizes, strict=True)))
    return counts, ours, theirs


def run() -> None:
    header("Project", *_COLUMNS, "dsh-lsp", "Compiler", "Ratio")
    results = {}
    for name in (*_PROJECTS, "**all**"):
        if name in _PROJECTS:
            results[name] = counts, ours, theirs = _measure(json.loads((USES / f"{name}.json").read_text()))
        else:
            counts = sum((each[0] for each in results.values()), Counter[str]())
            ours, theirs = sum(each[1] for each in results.values()), sum(each[2] for each in results.values())
        row(name, *(counts[column] for column in _COLUMNS), f"{ours:.0f} s", f"{theirs:.0f} s", times(ours / theirs))
