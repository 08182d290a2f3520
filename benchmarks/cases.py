"""Real projects, each with one symbol whose locations are known.

The locations in projects/*.json are model-labelled: a server's answer once it had settled, confirmed by a
second, fresh process; or, for the cases with no peer, every place where the name is written outside comments.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

TOOLS = Path(__file__).parents[1] / ".tools"
_DESCRIPTIONS = Path(__file__).with_name("projects")
_COMPILERS = {".c": "cc", ".cc": "c++"}
CASES = sorted(path.stem for path in _DESCRIPTIONS.glob("*.json"))


class Place(NamedTuple):
    path: str
    line: int
    character: int

    @classmethod
    def parse(cls, text: str) -> Self:
        path, line, character = text.rsplit(":", 2)
        return cls(path, int(line), int(character))


class Workspace(NamedTuple):
    root: Path
    config: Path


@contextmanager
def scratch_workspace(server: dict[str, Any], **tool: int) -> Iterator[Workspace]:
    """An empty folder, and beside it an lsp.json with the server. The key `beside` may hold a second entry."""
    servers = {"main": {key: value for key, value in server.items() if key != "beside"}}
    if "beside" in server:
        servers["beside"] = server["beside"]
    with TemporaryDirectory(prefix="dsh-lsp-benchmark-", ignore_cleanup_errors=True) as folder:
        workspace = Workspace(Path(folder).resolve() / "project", Path(folder, "lsp.json"))
        workspace.root.mkdir()
        workspace.config.write_text(json.dumps({"requireTrust": False, "servers": servers, "tool": tool}))
        yield workspace


class Case(NamedTuple):
    """`edit` is a file and a use to append to it. `new` is a file to create, under two names.

    `value` is a name on the line of `use` whose type is declared somewhere, and `caller` the function around that line.
    Only the cases that have them are run beside the peer.
    """

    name: str
    download: list[str]
    server: dict[str, Any]
    symbol: str
    use: Place
    definition: Place
    references: frozenset[Place]
    edit: dict[str, str]
    new: dict[str, Any]
    cflags: list[str] | None = None
    value: str | None = None
    caller: str | None = None
    tool: Mapping[str, int] = {}

    @classmethod
    def load(cls, name: str) -> Self:
        data = json.loads((_DESCRIPTIONS / f"{name}.json").read_text())
        data |= {key: Place.parse(data[key]) for key in ("use", "definition")}
        return cls(**data | {"references": frozenset(map(Place.parse, data["references"]))})

    def with_server(self, **options: Any) -> Self:
        return self._replace(server=self.server | options)

    def copy(self) -> AbstractContextManager[Workspace]:
        return project_copy(self.name, self.download, self.server, self.cflags, **self.tool)


@contextmanager
def project_copy(
    name: str,
    download: list[str],
    server: dict[str, Any],
    cflags: list[str] | None,
    compiled: str = ".*",
    /,
    **tool: int,
) -> Iterator[Workspace]:
    """A project as no server has seen it. With `cflags`, the C and C++ files that match `compiled` get a database."""
    with scratch_workspace(server, maxLocations=5000, maxResultChars=1_000_000, **tool) as workspace:
        root = workspace.root
        shutil.copytree(downloaded(name, download), root, symlinks=True, dirs_exist_ok=True)
        if cflags is not None:
            units = sorted(path for path in root.rglob("*") if path.suffix in _COMPILERS)
            database = [
                {
                    "directory": str(root),
                    "file": str(unit),
                    "arguments": [_COMPILERS[unit.suffix], *cflags, "-c", str(unit)],
                }
                for unit in units
                if re.fullmatch(compiled, str(unit.relative_to(root)))
            ]
            (root / "compile_commands.json").write_text(json.dumps(database))
        yield workspace


def described_copy(case: dict[str, Any]) -> AbstractContextManager[Workspace]:
    """The same from a description in JSON."""
    return project_copy(case["name"], case["download"], case["server"], case.get("cflags"), case.get("compiled", ".*"))


def commit_all(root: Path) -> None:
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
    for words in (["init"], ["add", "--all"], ["commit", "--no-gpg-sign", "--allow-empty", "-m", "state"]):
        subprocess.run(["git", *identity, *words], cwd=root, check=True, capture_output=True)


def downloaded(name: str, steps: list[str]) -> Path:
    folder = TOOLS / "projects" / name
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            command, environment = ["bash", "-ec", "\n".join(steps)], os.environ | {"TOOLS": str(TOOLS)}
            subprocess.run(command, cwd=scratch, env=environment, check=True, stdout=subprocess.DEVNULL)
            shutil.move(Path(scratch, "project"), folder)
    return folder
