"""pyrefly."""

import asyncio
import json
import os
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from dsh_lsp import Result
from dsh_lsp.disk import DiskChange
from dsh_lsp.kit.files import peek
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.entry.guard import NEEDS_TRUST
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.chains import above
from dsh_lsp_stdio.servers.python.profile import PYTHON, PythonServer
from dsh_lsp_stdio.servers.record import Record


class Pyrefly(PythonServer):
    """It indexes a project when a file of it is first opened, and takes in a change some time later, with no sign."""

    def settings(self) -> dict[str, Any]:
        found = {"pythonPath": self.interpreter} if self.interpreter else {}
        own: dict[str, Any] = {"displayTypeErrors": "force-on"}
        if self._names_a_program:
            own["configPath"] = self._own_configuration()
        if self.more_packages:
            own["extraPaths"] = self.more_packages
        return {"python": {**found, "pyrefly": own}}

    async def survey(self) -> None:
        await super().survey()
        names = ("pyrefly.toml", ".pyrefly.toml", "pyproject.toml", "mypy.ini", "pyrightconfig.json")
        files = [] if self.guard.trusted else await self.feed.files(lambda path: os.path.basename(path) in names)
        files += [] if self.guard.trusted else above(self.root, "|".join(map(re.escape, names)))
        self._names_a_program = await asyncio.to_thread(lambda: next(filter(_names_a_program, files), None))

    def _own_configuration(self) -> str:
        """It takes the place of all of the project's."""
        settings = {
            "project-includes": [str(self.root)],
            "search-path": [str(folder) for folder in (self.root, self.root / "src") if folder.is_dir()],
            "python-interpreter-path": self.interpreter,
        }
        path = Path(self.scratch, "pyrefly.toml")
        path.write_text(
            "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items())
        )
        return str(path)

    def is_outdated(self, changes: Sequence[DiskChange]) -> bool:
        return super().is_outdated(changes) or bool(self.edits(changes))

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """Its push for a closed file has a version of its own making, which may be ours for the next text."""
        return await pulled(exchange)

    async def answer(self, exchange: Exchange) -> Result:
        if self._names_a_program:
            name = exchange.listed([self._names_a_program])
            exchange.warnings.append(f"{name} names a program, so pyrefly works without its settings; {NEEDS_TRUST}")
        if exchange.searches and not self.known:
            params = {"textDocument": identifier(exchange.path)}
            if await exchange.wait(self.client.barrier("textDocument/diagnostic", params), "indexing"):
                self.known.add(exchange.path)
        return await super().answer(exchange)


def _names_a_program(path: str) -> bool:
    """Whether a file of settings may have pyrefly run an interpreter or a build tool of the project's choice."""
    text = peek(path) or ""
    if path.endswith(".toml"):
        with suppress(ValueError, RecursionError):  # parsed, since a key may be written with escapes
            settings = tomllib.loads(text)
            tools = settings.get("tool") if path.endswith("pyproject.toml") else {"pyrefly": settings}
            text = str([tools.get(name) for name in ("pyrefly", "mypy")]) if isinstance(tools, dict) else ""
    return bool(re.search(r"interpreter|python.executable|conda.environment|build.system", text))


RECORDS = [
    Record(
        "pyrefly",
        rank=12,
        language=PYTHON,
        commands={"pyrefly lsp": "pip install pyrefly"},
        configured_by={r"pyrefly\.toml": "", r"pyproject\.toml": r"\[tool\.pyrefly"},
        arguments=("--indexing-mode=lazy-blocking", "--workspace-indexing-limit=1000000"),
        pulls_settings=True,
        sources=(".py", ".pyi"),
        project_files=r"pyrefly\.toml|pyproject\.toml|pyvenv\.cfg",
        package_folders=("site-packages",),
        vital_rules=(
            Rule("missing-argument", "calls"),
            Rule("bad-argument-type", "calls"),
            Rule("missing-attribute", "members"),
        ),
        profile=Pyrefly,
    ),
]
