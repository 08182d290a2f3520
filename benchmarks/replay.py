"""A project's own releases as uncommitted changes, after a plain `init`, beside the checker that the project runs."""

import filecmp
import json
import os
import re
import shutil
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from attrs import define

from benchmarks.cases import commit_all, downloaded
from benchmarks.clients import PROGRAM
from benchmarks.table import header, row, times

_THINKING_SECONDS = 10
_THEIRS = re.compile(r"(?m)^([^\s:(]+)[:(][\d,:]+\)?:? error(.*)")
_OURS = re.compile(r"(?m)^(\S+?):\d+:\d+: error")
_IGNORED = ".venv\nnode_modules\n.dsh\n.mypy_cache\n*.tsbuildinfo\n"
_SDIST = "python3 -m pip download -q --no-deps --no-binary {0} {0}=={{}}; tar xf *.tar.gz; mv */ project"
_VENV = "python3 -m venv .venv; .venv/bin/pip install -q mypy==2.5.0"


class History(NamedTuple):
    """`download` makes `project` for a release. Only `folders` change, while the rest stays that of the last one."""

    name: str
    releases: Sequence[str]
    download: str
    folders: Sequence[str]
    install: str
    checker: str


_HISTORIES = (
    History(
        "click",
        ("8.1.3", "8.1.4", "8.1.5", "8.1.6", "8.1.7", "8.1.8"),
        _SDIST.format("click"),
        ["src/click"],
        f"{_VENV} colorama",
        ".venv/bin/mypy",
    ),
    History(
        "pytest",
        ("8.3.1", "8.3.2", "8.3.3", "8.3.4", "8.3.5"),
        _SDIST.format("pytest"),
        ["src/_pytest", "testing"],
        f"{_VENV} attrs iniconfig packaging pluggy",
        ".venv/bin/mypy",
    ),
    History(
        "rxjs",
        ("7.5.6", "7.5.7", "7.6.0", "7.8.0", "7.8.1", "7.8.2"),
        "npm pack --silent rxjs@{}; tar xf *.tgz; mkdir project; mv package/src project",
        ["src"],
        """echo '{"compilerOptions": {"strict": true, "noEmit": true, "incremental": true}}' >tsconfig.json
        echo '{"scripts": {"typecheck": "tsc"}}' >package.json; npm install --silent typescript@6.0.3""",
        "node_modules/.bin/tsc",
    ),
)


@define
class Tally:
    healthy: int = 0
    clear: int = 0
    alarmed: int = 0
    broken: int = 0
    missed: int = 0
    unfinished: int = 0
    seconds: float = 0
    checker_seconds: float = 0
    hook_seconds: float = 0


class _Replay:
    def __init__(self, history: History, root: Path, variables: dict[str, str], *, has_hooks: bool) -> None:
        self._history, self._root, self._variables, self._has_hooks = history, root, variables, has_hooks
        self.tally = Tally()

    def run(self, command: str | list[str], given: str = "") -> tuple[str, float]:
        began = time.monotonic()
        done = subprocess.run(
            command,
            shell=isinstance(command, str),
            cwd=self._root,
            env=self._variables,
            input=given,
            capture_output=True,
            text=True,
        )
        return done.stdout + done.stderr, time.monotonic() - began

    def step(self, old: Path, new: Path) -> None:
        """The whole change, and then the same with one file left as it was."""
        self._lay_out(old)
        commit_all(self._root)
        self._hook("SessionStart")
        self.run([PROGRAM, "--daemon", "diagnostics"])
        before = self._errors()[0]
        self.tally.hook_seconds += self._hook("PreToolUse")
        edited = [each for each in self._lay_out(new) if (old / each).exists()]
        self._judge(before, is_whole=True)
        if len(edited) > 1:
            self.tally.hook_seconds += self._hook("PreToolUse")
            shutil.copyfile(old / edited[0], self._root / edited[0])
            self._judge(before, is_whole=False)

    def _lay_out(self, release: Path) -> list[Path]:
        """Write the sources that differ, and return those."""
        own, wanted = (_sources(top, self._history.folders) for top in (self._root, release))
        for path in own - wanted:
            (self._root / path).unlink()
        same = {path for path in own & wanted if filecmp.cmp(release / path, self._root / path, shallow=False)}
        for path in wanted - same:
            (self._root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(release / path, self._root / path)
        return sorted(wanted - same)

    def _hook(self, event: str) -> float:
        given = json.dumps({"hook_event_name": event, "session_id": "benchmark"})
        return self.run([PROGRAM, "hook", "claude"], given)[1] if self._has_hooks else 0

    def _errors(self) -> tuple[Counter[tuple[str, str]], float]:
        output, seconds = self.run(self._history.checker)
        return Counter((path, re.sub(r"\d+", "", text)) for path, text in _THEIRS.findall(output)), seconds

    def _judge(self, before: Counter[tuple[str, str]], *, is_whole: bool) -> None:
        tally = self.tally
        tally.hook_seconds += self._hook("PostToolUse")
        time.sleep(_THINKING_SECONDS if self._has_hooks else 0)
        answer, seconds = self.run([PROGRAM, "--daemon", "diagnostics"])
        errors, checker_seconds = self._errors()
        broken, named = {path for path, _ in errors - before}, set(_OURS.findall(answer))
        if is_whole and not broken:
            tally.healthy += 1
            tally.clear += answer.startswith("No new problems.")
            tally.alarmed += bool(named)
        tally.broken += len(broken)
        tally.missed += len(broken - named)
        tally.unfinished += answer.startswith("LSP_") or "in time" in answer
        tally.seconds += seconds
        tally.checker_seconds += checker_seconds


def _sources(top: Path, folders: Sequence[str]) -> set[Path]:
    files = (path for folder in folders for path in (top / folder).rglob("*"))
    return {path.relative_to(top) for path in files if path.suffix in (".py", ".ts")}


@contextmanager
def _set_up(history: History, latest: Path, *, has_hooks: bool) -> Iterator[_Replay]:
    with TemporaryDirectory(prefix="dsh-lsp-benchmark-") as folder:
        root = Path(shutil.copytree(latest, Path(folder).resolve() / "project"))
        variables = os.environ | dict.fromkeys(("OMDSH_HOME", "XDG_RUNTIME_DIR"), folder)
        replay = _Replay(history, root, variables | {"DSH_LSP_CACHE_DIR": f"{folder}/cache"}, has_hooks=has_hooks)
        (root / ".gitignore").write_text(_IGNORED)
        subprocess.run(["bash", "-ec", history.install], cwd=root, check=True, capture_output=True)
        commit_all(root)
        replay.run([PROGRAM, "init"])
        try:
            yield replay
        finally:
            replay.run([PROGRAM, "daemon", "stop"])


def measure(history: History, *, has_hooks: bool) -> Tally:
    releases = [downloaded(f"{history.name}-{each}", [history.download.format(each)]) for each in history.releases]
    with _set_up(history, releases[-1], has_hooks=has_hooks) as replay:
        for old, new in pairwise(releases):
            replay.step(old, new)
    return replay.tally


def run() -> None:
    header(
        "Project",
        "Hooks",
        "Healthy and clear",
        "Alarmed",
        "Broken files missed",
        "Unfinished",
        "Checker",
        "`diagnostics`",
        "Hooks' wait",
    )
    for history in _HISTORIES:
        for has_hooks in (False, True):
            tally = measure(history, has_hooks=has_hooks)
            waits = (
                f"{each:.1f} s ({times(each / tally.checker_seconds)})" for each in (tally.seconds, tally.hook_seconds)
            )
            ours, of_hooks = waits
            counts = (
                f"{tally.clear} of {tally.healthy}",
                tally.alarmed,
                f"{tally.missed} of {tally.broken}",
                tally.unfinished,
            )
            row(
                history.name,
                "on" if has_hooks else "off",
                *counts,
                f"{tally.checker_seconds:.1f} s",
                ours,
                of_hooks if has_hooks else "",
            )
