"""pyright and basedpyright."""

import json
from collections.abc import Sequence
from typing import Any

from dsh_lsp import Result
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.kit.files import peek
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.exchange import Exchange, Opening
from dsh_lsp_stdio.servers.chains import extended
from dsh_lsp_stdio.servers.python.profile import PYTHON, PythonServer
from dsh_lsp_stdio.servers.python.pyright_scope import Scope
from dsh_lsp_stdio.servers.record import Record
from dsh_lsp_stdio.wire.connection import METHOD_NOT_FOUND, ResponseError


class Pyright(PythonServer):
    opening = Opening.IF_NOTHING_FOUND  # it does not know a file that its configuration leaves out

    async def survey(self) -> None:
        await super().survey()
        own = [str(self.root / name) for name in ("pyrightconfig.json", "pyproject.toml")]
        texts = [peek(path) or "" for path in (*own, *extended(own))]
        self._scope = Scope(self.root, [*texts, json.dumps(self.client.launch.options.configuration)])

    def settings(self) -> dict[str, Any]:
        # Once `analysis` is answered at all, src/ layouts need autoSearchPaths spelled out.
        python: dict[str, Any] = {"analysis": {"autoSearchPaths": True}}
        if self.interpreter:
            python["pythonPath"] = self.interpreter
        if self.more_packages:
            python["analysis"]["extraPaths"] = self.more_packages
        return {"python": python, "basedpyright": {"analysis": python["analysis"]}}

    async def load(self) -> None:
        """pyright checks no file until it has listed the project, and gives no other sign of having done so."""
        await self.probe(".py", "python")

    def alters_project(self, change: DiskChange) -> bool:
        """It drops the events for a file that it was not told to check, though it follows imports into that."""
        appears = change.kind is not Kind.CHANGED and not change.package and self.is_source(change.path)
        return super().alters_project(change) or (appears and not self._scope.holds(change.path))

    async def update(self, changes: Sequence[DiskChange]) -> None:
        edits = self.edits(changes)
        self.client.send_events(edits)
        for change in edits:
            if not self._scope.holds(change.path):
                self.client.touch(change.path, "python")
        if any(change.kind is not Kind.CHANGED for change in edits):
            await self.load()

    async def answer(self, exchange: Exchange) -> Result:
        return await exchange.ask()

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """Beside other open files it may push before it has checked. It answers a pull, though it was offered none."""
        try:
            return await pulled(exchange)
        except ResponseError as error:
            if error.code != METHOD_NOT_FOUND:
                raise
        if await super().diagnostics(exchange) is None or not await exchange.wait(self.client.until_idle(), "checking"):
            return None
        return [push.items for push in exchange.pushes if push.version == exchange.version][-1]


RECORDS = [
    Record(
        "pyright",
        rank=11,
        language=PYTHON,
        commands={
            "pyright-langserver --stdio": "npm install -g pyright",
            "basedpyright-langserver --stdio": "pip install basedpyright",
        },
        configured_by={r"pyrightconfig\.json": "", r"pyproject\.toml": r"\[tool\.(based)?pyright"},
        aliases=("pyright", "basedpyright"),
        introduction=r"(?i)pyright",
        version_within=r"(?i)(\w*pyright language server [\d.]+)",
        sources=(".py", ".pyi"),
        project_files=r"pyrightconfig.*\.json|pyproject\.toml|pyvenv\.cfg",
        package_folders=("site-packages", "dist-packages"),
        pulls_settings=True,
        pushes=True,  # the offer would turn off the pushes by which its loading is awaited
        checks_on_demand=True,
        adopts_unsaved_files=True,
        vital_rules=(
            Rule("reportCallIssue", "calls"),
            Rule("reportArgumentType", "calls"),
            Rule("reportAttributeAccessIssue", "members"),
            Rule("reportMissingImports", "imports"),
        ),
        rules_of_breaks=(
            Rule("reportCallIssue", "calls"),
            Rule("reportAttributeAccessIssue", "members"),
            Rule("reportMissingImports", "imports"),
            Rule("reportUndefinedVariable", "names"),
        ),
        harmless=r"^Cannot assign to attribute|^No overloads for",
        why_unchecked='See "ignore" and "typeCheckingMode" in its settings, and `# type: ignore` atop the file',
        profile=Pyright,
    )
]
