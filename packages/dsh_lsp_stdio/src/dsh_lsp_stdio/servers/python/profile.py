"""The language Python, and the profile that its servers refine."""

import asyncio
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from dsh_lsp import Position, Source
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.programs import installed_program
from dsh_lsp.kit.text import index_of, utf16_length
from dsh_lsp_stdio.protocol.decode import decode, hover
from dsh_lsp_stdio.protocol.exchange import Exchange, position_params
from dsh_lsp_stdio.protocol.settings import nested
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.python.environment import Environment, editables, environments, is_environment, packages_of
from dsh_lsp_stdio.servers.record import FileTypes, extensions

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
