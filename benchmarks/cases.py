"""Real projects, each with one symbol whose locations are known.

The locations in projects/*.json are model-labelled: a server's answer once it had settled, confirmed by a
second, fresh process.
"""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

TOOLS = Path(__file__).parents[1] / ".tools"
_DESCRIPTIONS = Path(__file__).with_name("projects")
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
    """An empty folder, and beside it an lsp.json with one server."""
    with TemporaryDirectory(prefix="dsh-lsp-benchmark-", ignore_cleanup_errors=True) as folder:
        workspace = Workspace(Path(folder).resolve() / "project", Path(folder, "lsp.json"))
        workspace.root.mkdir()
        workspace.config.write_text(json.dumps({"servers": {"main": server}, "tool": tool}))
        yield workspace


class Case(NamedTuple):
    """`edit` is a file and a use to append to it. `new` is a file to create, under two names."""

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

    @classmethod
    def load(cls, name: str) -> Self:
        data = json.loads((_DESCRIPTIONS / f"{name}.json").read_text())
        data |= {key: Place.parse(data[key]) for key in ("use", "definition")}
        return cls(**data | {"references": frozenset(map(Place.parse, data["references"]))})

    def with_server(self, **options: Any) -> Self:
        return self._replace(server=self.server | options)

    @contextmanager
    def copy(self) -> Iterator[Workspace]:
        """The project as no server has seen it."""
        with scratch_workspace(self.server, maxLocations=5000, maxResultChars=1_000_000) as workspace:
            root = workspace.root
            shutil.copytree(self._downloaded(), root, dirs_exist_ok=True)
            if self.cflags is not None:
                units = sorted(map(str, root.rglob("*.c")))
                database = [
                    {"directory": str(root), "file": unit, "arguments": ["cc", *self.cflags, "-c", unit]}
                    for unit in units
                ]
                (root / "compile_commands.json").write_text(json.dumps(database))
            yield workspace

    def _downloaded(self) -> Path:
        folder = TOOLS / "projects" / self.name
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory() as scratch:
                steps = ["bash", "-ec", "\n".join(self.download)]
                subprocess.run(steps, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
                shutil.move(Path(scratch, "project"), folder)
        return folder
