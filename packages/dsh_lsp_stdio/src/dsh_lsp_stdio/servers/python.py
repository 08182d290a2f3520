"""The language Python, what its servers share, and those that need no more."""

import asyncio
import json
import os
import re
import sys
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from dsh_lsp import Position, Result, Source
from dsh_lsp.disk import Change
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.programs import installed_program
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import index_of, utf16_length
from dsh_lsp.kit.uris import path_of
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.entry.guard import NEEDS_TRUST
from dsh_lsp_stdio.protocol.columns import CODE_POINTS
from dsh_lsp_stdio.protocol.decode import decode, hover
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, position_params
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.protocol.settings import nested
from dsh_lsp_stdio.servers.chains import above
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.python_environment import Environment, editables, environments, is_environment, packages_of
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions

PYTHON = FileTypes("python", extensions(python=".py .pyi"))
_BROKEN = """
import dsh_lsp_no_module
def dsh_lsp_function(number: int) -> None: ...
dsh_lsp_function()
dsh_lsp_function("text")
dsh_lsp_function.no_member
(1).no_member
dsh_lsp_no_name
"""
_HEAD = re.compile(r"(?:[ \t]*(?:#.*)?\r?\n)*")
_FOR_THE_FILE = re.compile(r"^#\s*pyright:(?!\s*ignore).*\n", re.MULTILINE)
_NAMES = ("python3", "python")
_RECEIVER = re.compile(r"(\w)\s*\.\s*$")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_PARTLY_KNOWN = re.compile(r"\b(Unknown|Any) +\||\| (Unknown|Any)\b")


class PythonServer(Profile):
    environment: Environment | None = None
    _copies_of_editables: Sequence[str] = ()

    async def survey(self) -> None:
        self.withheld: list[Environment] = []
        launch = self.client.launch
        export = self.guard.export
        own = Path(export.in_origin(str(self.root))) if export else self.root
        projects = [self.root, *(folder for folder in own.parents if folder == launch.server.workspace)]
        inside = await self.feed.environments()
        if export:
            inside += filter(is_environment, self.feed.linked_folders)
        for found in environments(projects, inside, launch.environment):
            if not await self.guard.withholds(found.home, found.interpreter):
                self.environment = found
                break
            self.withheld.append(found)
        self._copies_of_editables = await asyncio.to_thread(self._editables_in, export) if export else []

    def _editables_in(self, export: Export) -> list[str]:
        """An editable install leads to the working tree, so the export's own folders must be searched first."""
        programs = (self.client.launch.program, *(installed_program(each, self.inherited) for each in _NAMES))
        homes = [str(Path(each).parent.parent) for each in programs if each]
        found = [*self.withheld, *filter(None, [self.environment])]
        packages = [each for home in (*homes, *(each.home for each in found)) for each in packages_of(home)]
        folders = editables([*packages, *(folder for each in found for folder in each.more)])
        return [copy for each in folders if (copy := export.in_copy(each)) != each and os.path.isdir(copy)]

    def with_an_error(self, source: Source) -> str | None:
        """Of the file, only the comments that can silence it are kept. Its code might end before ours is reached."""
        head = _HEAD.match(source.text)
        return "".join([head[0] if head else "", *_FOR_THE_FILE.findall(source.text), _BROKEN])

    @property
    def interpreter(self) -> str | None:
        """Given none, some servers would find and run one that was withheld."""
        if self.environment or self.guard.trusted:
            return self.environment and self.environment.interpreter
        on_path = (installed_program(name, self.inherited) for name in _NAMES)
        return next(filter(None, on_path), sys.executable)

    @property
    def more_packages(self) -> list[str]:
        """Those of other sub-projects, and of an environment that may be read but not run."""
        chosen = [self.environment] if self.environment else self.withheld[:1]
        unrun = [] if self.environment else [each for found in chosen for each in packages_of(found.home)]
        return [*self._copies_of_editables, *unrun, *(folder for found in chosen for folder in found.more)]

    def facts(self) -> dict[str, str]:
        configuration = self.client.launch.options.configuration
        if named := nested(configuration).get("python", {}).get("pythonPath"):
            return {"python": f"{named} (from lsp.json)"}
        found = self.environment
        if self.withheld and not found:
            return {"python": f"{self.interpreter}; {self.withheld[0].home} is only read until `dsh-lsp trust`"}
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
    def initialization_options(self) -> dict[str, Any]:
        return {} if self.guard.trusted else {"untrustedWorkspace": True}  # it then runs no uv

    def settings(self) -> dict[str, Any]:
        environment = self._environment()
        if self._copies_of_editables:
            environment["extra-paths"] = [*self._copies_of_editables, *environment.get("extra-paths", ())]
        configuration = {"configuration": {"environment": environment}} if environment else {}
        return {"ty": {"diagnosticMode": "workspace", **configuration}}

    def _environment(self) -> dict[str, Any]:
        """What it finds by itself, or is told by the project, is left to it."""
        found = self.environment or next(iter(self.withheld), None)  # ty reads an environment, and runs none
        if not found or "project" not in found.why or is_inside(found.interpreter, str(self.root / ".venv")):
            return {}
        settings = (peek(self.root / name) or "" for name in ("ty.toml", "pyproject.toml"))
        if any(re.search(r"(?m)^python\s*=\s*[\"'][./~]", text) for text in settings):
            return {}
        return {"python": found.interpreter} | ({"extra-paths": found.more} if found.more else {})

    async def check_project(self, round_: Round) -> None:
        """It holds back a report in which nothing is new, so it is told of an earlier one for a file that is gone."""
        chosen = nested(self.client.launch.options.configuration).get("ty", {}).get("diagnosticMode", "workspace")
        if chosen != "workspace":
            return
        gone = {"uri": (self.root / "dsh_lsp_probe.py").as_uri(), "value": "none"}
        report = await round_.exchange.send("workspace/diagnostic", {"previousResultIds": [gone]})
        found = decode(lambda body, _: {path_of(each["uri"]): each["items"] for each in body["items"]}, report)
        if str(self.root / "dsh_lsp_probe.py") in found:  # else it has not checked the workspace
            for path in list(round_.waiting):
                if path in found or path not in round_.request.pointed:
                    round_.report(path, found.get(path, []))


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
        self._names_a_program = next(filter(_names_a_program, files), None)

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

    def is_outdated(self, changes: Sequence[Change]) -> bool:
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
    Record(
        "ty",
        rank=11,
        language=PYTHON,
        commands={"ty server": "pip install ty"},
        configured_by={r"ty\.toml": "", r"pyproject\.toml": r"\[tool\.ty[].]"},
        is_quick=True,
        pulls_settings=True,
        project_files=r"ty\.toml|pyproject\.toml|pyvenv\.cfg|\.(git)?ignore",
        vital_rules=(
            Rule("missing-argument", "calls"),
            Rule("invalid-argument-type", "calls"),
            Rule("missing-attribute", "members", "unresolved-attribute"),
            Rule("import-not-found", "imports", "unresolved-import"),
        ),
        why_unchecked='See "include" and "exclude" in its settings',
        profile=Ty,
    ),
    # These count code points where LSP counts UTF-16 units.
    Record("jedi-language-server", other_commands=("jedi-language-server",), dialect=CODE_POINTS),
    Record("pylsp", other_commands=("pylsp",), dialect=CODE_POINTS),
]
