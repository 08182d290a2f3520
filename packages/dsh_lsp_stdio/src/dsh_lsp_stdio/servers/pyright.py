"""pyright and basedpyright."""

import json
import os
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dsh_lsp import Result
from dsh_lsp.disk import Change, Kind
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.uris import path_of
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.python import PYTHON
from dsh_lsp_stdio.servers.record import Record
from dsh_lsp_stdio.servers.unsearched import note_left_out

_INTERPRETER = os.path.join("Scripts", "python.exe") if os.name == "nt" else os.path.join("bin", "python")


class Pyright(Profile):
    async def survey(self) -> None:
        self._probe = str(self.root / "dsh_lsp_probe.py")
        self._checked: object = None
        self._scope = _scope(self.root)
        self._left_out: list[str] | None = None
        self.client.handlers["textDocument/publishDiagnostics"] = self._on_diagnostics

    def settings(self) -> dict[str, Any]:
        # Once `analysis` is answered at all, src/ layouts need autoSearchPaths spelled out.
        python: dict[str, Any] = {"analysis": {"autoSearchPaths": True}}
        if interpreter := self._interpreter():
            python["pythonPath"] = interpreter
        return {"python": python, "basedpyright": {"analysis": python["analysis"]}}

    async def load(self) -> None:
        """pyright checks no file until it has listed the project, and gives no other sign of having done so."""
        with self.client.documents.opened(self._probe, "", "python") as version:
            await self.client.connection.until(lambda: self._checked == version)

    async def update(self, changes: Sequence[Change]) -> None:
        edits = self.edits(changes)
        self.client.send_events(edits)
        if any(change.kind is not Kind.CHANGED for change in edits):
            self._left_out = None
            await self.load()

    async def answer(self, exchange: Exchange) -> Result:
        answer = await exchange.ask()
        if exchange.searches and self._scope:
            if self._left_out is None:
                self._left_out = _outside(self._scope, self.root, await self.feed.files(self.is_source))
            await note_left_out(exchange, answer, self._left_out, "pyright's include and exclude settings leave out")
        return answer

    def knows_unopened(self, path: str) -> bool:
        return True

    def _on_diagnostics(self, params: Any) -> None:
        if path_of(params["uri"]) == self._probe:
            self._checked = params.get("version") or self._checked

    def _interpreter(self) -> str | None:
        """pyright looks for no virtual environment. A nested worktree borrows that of the mounted workspace."""
        launch = self.client.launch
        projects = [self.root, *(folder for folder in self.root.parents if folder == launch.server.workspace)]
        homes = [os.path.join(project, name) for project in projects for name in (".venv", "venv")]
        homes += filter(None, [launch.environment.get("VIRTUAL_ENV")])
        return next(filter(os.path.isfile, (os.path.join(home, _INTERPRETER) for home in homes)), None)


def _scope(root: Path) -> dict[str, list[str]]:
    """The project's `include` and `exclude`, where it sets them in a form that can be read here."""
    try:
        if (text := peek(root / "pyrightconfig.json")) is not None:
            config = json.loads(text)
        else:
            tools = tomllib.loads(peek(root / "pyproject.toml") or "").get("tool", {})
            config = tools.get("pyright") or tools.get("basedpyright") or {}
        return {
            key: [os.path.normpath(item) for item in config[key]] for key in ("include", "exclude") if config.get(key)
        }
    except (ValueError, TypeError, AttributeError, RecursionError):
        return {}


def _outside(scope: dict[str, list[str]], root: Path, paths: list[str]) -> list[str]:
    from wcmatch import glob  # slow to import, and most projects never come here

    def matcher(patterns: list[str]) -> Any:
        below = ["**" if pattern == "." else f"{pattern}/**" for pattern in patterns]
        return glob.compile(patterns + below, flags=glob.GLOBSTAR | glob.DOTGLOB, limit=0)

    included, excluded = matcher(scope.get("include", ["."])), matcher(scope.get("exclude", []))
    names = ((path, os.path.relpath(path, root)) for path in paths)
    return [path for path, name in names if not included.match(name) or excluded.match(name)]


RECORDS = [
    Record(
        "pyright",
        rank=10,
        language=PYTHON,
        commands={
            "pyright-langserver --stdio": "npm install -g pyright",
            "basedpyright-langserver --stdio": "pip install basedpyright",
        },
        aliases=("pyright", "basedpyright"),
        introduction=r"(?i)pyright",
        instead={"goToImplementation": "Use findReferences, or run basedpyright or ty, which have it"},
        sources=(".py", ".pyi"),
        project_files=r"pyrightconfig.*\.json|pyproject\.toml|pyvenv\.cfg",
        package_folders=("site-packages", "dist-packages"),
        profile=Pyright,
    )
]
