"""Angular's server: for templates in files of their own and, as a second checker of TypeScript, for inline ones."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from attrs import evolve

from dsh_lsp import Result, Source
from dsh_lsp.disk import DiskChange, Matches
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions
from dsh_lsp_stdio.servers.typescript.layout import PROJECT_FILES, SOURCES
from dsh_lsp_stdio.servers.typescript.templates import OnTypeScript

_TEMPLATE = re.compile(r"""\btemplateUrl["']?\s*:\s*["'`]([^"'`]+)|\btemplate["']?\s*:""")
_AT_ONCE = 50
_INSTALL = "npm install -D @angular/language-server"


class Angular(OnTypeScript):
    def arguments(self) -> Sequence[str]:
        typescript = self.home_of("typescript/lib/tsserverlibrary.js") or self.root
        service = self.home_of("@angular/language-service/package.json") or self.root
        return ["--useClientSideFileWatcher", "--tsProbeLocations", str(typescript), "--ngProbeLocations", str(service)]

    async def survey(self) -> None:
        self._components: dict[str, str] = {}
        """For each file that holds a template, the file of its component."""

    async def load(self) -> None:
        scripts = await self.feed.files(lambda path: path.endswith(".ts"))
        self._components = await self.feed.search("Component", scripts, _templates_in)

    async def update(self, changes: Sequence[DiskChange]) -> None:
        """It asks for no events, and takes them."""
        self.client.send_events(changes)
        if self.edits(changes):
            await self.load()

    @contextmanager
    def opened(self, source: Source, *, keep: bool = False) -> Iterator[int]:
        """A template belongs to a project only through its component."""
        with self._with_component(str(source.path)), super().opened(source, keep=keep) as version:
            yield version

    @contextmanager
    def _with_component(self, path: str) -> Iterator[None]:
        with ExitStack() as stack:
            if (component := self._components.get(path, path)) != path:
                stack.enter_context(self.client.opened(component, "typescript"))
            yield

    async def answer(self, exchange: Exchange) -> Result:
        if exchange.path.endswith(".html") and exchange.path not in self._components:
            exchange.notes.append(f"{exchange.listed([exchange.path])} is no component's template, so it is not read")
        return await super().answer(exchange)

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        if exchange.path not in self._components:
            return None if exchange.path.endswith(".html") else []
        found = await self._checked([exchange.path])
        if exchange.path not in found:
            name = exchange.listed([exchange.path])
            exchange.warnings.append(
                f"{name} is in no project with @angular/core; see tsconfig.json, or run `npm install`"
            )
        return found.get(exchange.path)

    async def check_project(self, round_: Round) -> None:
        """One that it would not check is left waiting, and gets its warning."""
        round_.pass_over_all_but(self._components)
        waiting = list(round_.waiting)
        for some in (waiting[first : first + _AT_ONCE] for first in range(0, len(waiting), _AT_ONCE)):
            with ExitStack() as stack:
                for path in some:
                    stack.enter_context(self._with_component(path))
                    stack.enter_context(self.client.opened(path, "html"))
                for path, items in (await self._checked(some)).items():
                    round_.report(path, items)

    async def _checked(self, paths: Sequence[str]) -> dict[str, list[Any]]:
        """Of open files. It says nothing of one outside an Angular project, and its pushes name no version.

        Once it has answered a request, it has their texts. An empty edit of a script has it check all that is open.
        """
        client, method = self.client, "angular/isAngularCoreInOwningProject"
        known = [path for path in paths if await client.round_trip(method, {"textDocument": identifier(path)})]
        if not known:
            return {}
        with ExitStack() as stack:
            pushes = {path: stack.enter_context(client.published.of(path)) for path in known}
            script = {**identifier(self._components[known[0]]), "version": client.documents.next_version()}
            client.connection.notify("textDocument/didChange", {"textDocument": script, "contentChanges": []})
            await client.connection.until(lambda: all(pushes.values()))
        return {path: some[-1].items for path, some in pushes.items()}


def _templates_in(matches: Matches) -> dict[str, str]:
    found = {}
    for hit in matches.hits:
        for url in _TEMPLATE.findall(hit.text):
            found[os.path.normpath(os.path.join(os.path.dirname(hit.path), url)) if url else hit.path] = hit.path
    return found


_OF_TEMPLATES = Record(
    "angular",
    rank=28,
    language=FileTypes("angular", extensions(html=".html")),
    commands={"ngserver --stdio": _INSTALL},
    configured_by={r"package\.json": r'"@angular/core"\s*:'},
    needs_configuring=True,
    cures={r"Failed to resolve '(typescript/lib/tsserverlibrary|@angular/language-service)": f"run `{_INSTALL}`"},
    runs_on_node=True,
    sources=(".html", *SOURCES),
    project_files=rf"{PROJECT_FILES}|angular\.json",
    package_folders=("node_modules",),
    planted_error="",
    profile=Angular,
)
RECORDS = [
    _OF_TEMPLATES,
    evolve(
        _OF_TEMPLATES,
        name="angular-inline",
        rank=220,
        language=FileTypes("angular-inline", extensions(typescript=".ts")),
        options={"operations": ["diagnostics"]},
    ),
]
