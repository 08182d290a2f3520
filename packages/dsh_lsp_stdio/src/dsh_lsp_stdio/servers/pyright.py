"""pyright and basedpyright."""

import os
from collections.abc import Sequence
from typing import Any

from dsh_lsp import Result
from dsh_lsp.disk import Change, Kind
from dsh_lsp.kit.uris import path_of
from dsh_lsp_stdio.protocol.exchange import Exchange, Opening
from dsh_lsp_stdio.servers.python import PYTHON, GraduallyTyped
from dsh_lsp_stdio.servers.record import Record

_INTERPRETER = os.path.join("Scripts", "python.exe") if os.name == "nt" else os.path.join("bin", "python")


class Pyright(GraduallyTyped):
    opening = Opening.IF_NOTHING_FOUND  # it does not know a file that its configuration leaves out

    async def survey(self) -> None:
        self._probe = str(self.root / "dsh_lsp_probe.py")
        self._checked: object = None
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
            await self.load()

    async def answer(self, exchange: Exchange) -> Result:
        return await exchange.ask()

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
