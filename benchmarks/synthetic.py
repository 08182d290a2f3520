"""Workspaces of any size, with the tests' fake server, whose own cost is small."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.cases import Place, Workspace, scratch_workspace

_SERVER = Path(__file__).parents[1] / "tests" / "support" / "fake_server.py"
QUERIED = Place("main.fake", 1, 1)


def nth_file(root: Path, number: int) -> Path:
    """Twenty files to a folder, and fifty folders to each above."""
    return root / f"p{number // 1000}" / f"m{number // 20 % 50}" / f"f{number}.fake"


@contextmanager
def synthetic(files: int = 0, script: Path | None = None) -> Iterator[Workspace]:
    """`script` replaces the server's usual answers."""
    arguments = [str(path) for path in (_SERVER, script) if path]
    server = {"command": sys.executable, "args": arguments, "extensionToLanguage": {".fake": "fake"}}
    with scratch_workspace(server) as workspace:
        (workspace.root / QUERIED.path).write_text("alpha beta\n")
        for number in range(files):
            path = nth_file(workspace.root, number)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"word{number}\n")
        yield workspace
