"""Real projects as `init` sets them up, which are judged twice: by their checker, and by running their own tests."""

import json
import os
import random
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.cases import TOOLS, Place, Workspace, commit_all, described_copy
from benchmarks.checkers import Line, errors_in
from benchmarks.clients import PROGRAM
from dsh_lsp.kit.workspace import project_file

_NAME = re.compile(r"(?<![\w\\])[A-Za-z_]\w*")
_NO_CODE = ("#", "//", "*", "/*")
_TEST_SECONDS = 600


class TestedProject(NamedTuple):
    case: dict[str, Any]
    workspace: Workspace
    output: str
    """A folder for what is built."""

    @property
    def root(self) -> Path:
        return self.workspace.root

    @property
    def extension(self) -> str:
        return Path(self.case["sources"]).suffix

    def sources(self) -> list[str]:
        paths = (each.relative_to(self.root).as_posix() for each in self.root.glob(self.case["sources"]))
        return sorted(each for each in paths if "test" not in each)

    def errors(self) -> set[Line]:
        return errors_in(self.case["server"]["command"], self.root, self.output)

    def run_tests(self, file: str = "") -> subprocess.CompletedProcess[str]:
        """`file` is for a command that runs one file of tests."""
        variables = os.environ | {"TOOLS": str(TOOLS), "OUTPUT": self.output, "FILE": file}
        return subprocess.run(
            self.case["tests"],
            shell=True,
            cwd=self.root,
            env=variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=_TEST_SECONDS,
        )

    def undo(self) -> None:
        subprocess.run("git reset -q --hard && git clean -fdq", shell=True, cwd=self.root, check=True)

    def random_names(self, chance: random.Random) -> Iterator[tuple[str, Place]]:
        """Without end: a file is drawn by its size, then a word of it, then a place of that. It may be of any kind."""
        paths = self.sources()
        sizes = [(self.root / each).stat().st_size for each in paths]
        while True:
            [path], places = chance.choices(paths, sizes), dict[str, list[Place]]()
            for number, line in enumerate((self.root / path).read_text().split("\n"), 1):
                for word in _NAME.finditer("" if line.lstrip().startswith(_NO_CODE) or not line.isascii() else line):
                    places.setdefault(word[0], []).append(Place(path, number, word.start() + 1))
            if places:
                name = chance.choice(sorted(places))
                yield name, chance.choice(places[name])


def _take_servers_from_init(workspace: Workspace) -> None:
    """The description's own server then only names the checker that judges."""
    with TemporaryDirectory() as home:
        variables = os.environ | {"OMDSH_HOME": home}
        subprocess.run([PROGRAM, "init"], cwd=workspace.root, env=variables, check=True, capture_output=True)
    written = project_file(workspace.root)
    settings = json.loads(workspace.config.read_text()) | {"servers": json.loads(written.read_text())["servers"]}
    workspace.config.write_text(json.dumps(settings))
    shutil.rmtree(written.parent)


@contextmanager
def tested_copy(description: Path) -> Iterator[TestedProject]:
    case = json.loads(description.read_text())
    with described_copy(case) as workspace, TemporaryDirectory() as output:
        project = TestedProject(case, workspace, output)
        tests = project.run_tests()
        assert tests.returncode == 0, tests.stdout[-2000:]
        commit_all(project.root)
        _take_servers_from_init(workspace)
        yield project


DESCRIPTIONS = sorted(Path(__file__).with_name("tested").glob("*.json"))
