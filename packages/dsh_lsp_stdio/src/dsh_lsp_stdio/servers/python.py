"""The language Python, what its servers share, and those that need no more."""

import re
from collections.abc import Sequence
from typing import Any

from dsh_lsp import Position, Result, Source
from dsh_lsp.disk import Change
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import index_of, utf16_length
from dsh_lsp_stdio.protocol.columns import CODE_POINTS
from dsh_lsp_stdio.protocol.decode import decode, hover
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, position_params
from dsh_lsp_stdio.protocol.settings import nested
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.python_environment import Environment, find_environment
from dsh_lsp_stdio.servers.record import Language, Record, extensions

PYTHON = Language("python", extensions(python=".py .pyi"))
UNDEFINED_NAME = "dsh_lsp_undefined_name()"
_RECEIVER = re.compile(r"(\w)\s*\.\s*$")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_PARTLY_KNOWN = re.compile(r"\b(Unknown|Any) +\||\| (Unknown|Any)\b")


class PythonServer(Profile):
    environment: Environment | None = None

    async def survey(self) -> None:
        launch = self.client.launch
        projects = [self.root, *(folder for folder in self.root.parents if folder == launch.server.workspace)]
        self.environment = find_environment(projects, await self.feed.environments(), launch.environment)

    def facts(self) -> dict[str, str]:
        configuration = self.client.launch.options.configuration
        if named := nested(configuration).get("python", {}).get("pythonPath"):
            return {"python": f"{named} (from lsp.json)"}
        found = self.environment
        return {
            "python": f"{found.interpreter} ({found.why})" if found else "no environment was found, so the one on PATH"
        }

    async def is_guess(self, exchange: Exchange, source: Source, line: str, position: Position) -> bool:
        """On a receiver of type `Unknown | Cart`, the definition is Cart's alone. Only the hover shows the rest."""
        index = index_of(line, position.character)
        before = line[max(index - 80, 0) : index]
        if not before.rstrip().endswith(".") or re.search(r"\b(self|cls|super\(\))\.$", before):
            return False
        if receiver := _RECEIVER.search(before):
            position = Position(position.line, position.character - utf16_length(before[receiver.start() :]))
        params = position_params(str(source.path), position)
        parts = decode(hover, await exchange.send("textDocument/hover", params, cancellable=False)).parts
        signature, removed = re.sub(r"^```\w*\n", "", parts[0].text).partition("```")[0][:4000] if parts else "", 1
        signature = signature.replace("(Unknown &", "Unknown (").replace("(Any &", "Any (")  # as ty narrows them
        while removed:
            signature, removed = _BRACKETED.subn("", signature)
        return bool(_PARTLY_KNOWN.search(signature))


class Ty(PythonServer):
    def settings(self) -> dict[str, Any]:
        """What it finds by itself, or is told by the project, is left to it."""
        found = self.environment
        told = any(
            re.search(r"(?m)^python\s*=\s*[\"'][./~]", peek(self.root / name) or "")
            for name in ("ty.toml", "pyproject.toml")
        )
        if (
            not found
            or told
            or "project" not in found.why
            or found.interpreter.startswith(str(self.root / ".venv" / "_")[:-1])
        ):
            return {}
        return {
            "ty": {
                "configuration": {
                    "environment": {"python": found.interpreter} | ({"extra-paths": found.more} if found.more else {})
                }
            }
        }


class Pyrefly(PythonServer):
    """It indexes a project when a file of it is first opened, and takes in a change some time later, with no sign."""

    def settings(self) -> dict[str, Any]:
        found = {"pythonPath": self.environment.interpreter} if self.environment else {}
        return {"python": {**found, "pyrefly": {"displayTypeErrors": "force-on"}}}

    def is_outdated(self, changes: Sequence[Change]) -> bool:
        return super().is_outdated(changes) or bool(self.edits(changes))

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """Its push for a closed file has a version of its own making, which may be ours for the next text."""
        return await pulled(exchange)

    async def answer(self, exchange: Exchange) -> Result:
        if exchange.searches and not self.known:
            params = {"textDocument": identifier(exchange.path)}
            if await exchange.wait(self.client.barrier("textDocument/diagnostic", params), "indexing"):
                self.known.add(exchange.path)
        return await super().answer(exchange)


RECORDS = [
    Record(
        "pyrefly",
        rank=12,
        language=PYTHON,
        commands={"pyrefly lsp": "pip install pyrefly"},
        arguments=("--indexing-mode=lazy-blocking", "--workspace-indexing-limit=1000000"),
        pulls_settings=True,
        sources=(".py", ".pyi"),
        project_files=r"pyrefly\.toml|pyproject\.toml|pyvenv\.cfg",
        package_folders=("site-packages",),
        planted_error=UNDEFINED_NAME,
        profile=Pyrefly,
    ),
    Record(
        "ty",
        rank=11,
        language=PYTHON,
        commands={"ty server": "pip install ty"},
        pulls_settings=True,
        project_files=r"ty\.toml|pyproject\.toml|pyvenv\.cfg|\.(git)?ignore",
        planted_error=UNDEFINED_NAME,
        heeds_open_texts=True,
        profile=Ty,
    ),
    # These count code points where LSP counts UTF-16 units.
    Record("jedi-language-server", aliases=("jedi-language-server",), dialect=CODE_POINTS, under_generic=True),
    Record("pylsp", aliases=("pylsp",), dialect=CODE_POINTS, under_generic=True),
]
