"""typescript-language-server."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from dsh_lsp import Hover, Locations
from dsh_lsp_stdio.changes.tree import Change, Kind
from dsh_lsp_stdio.columns import ECMASCRIPT
from dsh_lsp_stdio.connection import ConnectionLost, ResponseError
from dsh_lsp_stdio.decode import decode
from dsh_lsp_stdio.profiles.generic import Profile
from dsh_lsp_stdio.profiles.strays import naming, note_left_out
from dsh_lsp_stdio.profiles.typescript_layout import PROJECT_FILES, SOURCES, Layout, language_of, no_config
from dsh_lsp_stdio.profiles.typescript_packages import Packages
from dsh_lsp_stdio.registrations import WATCHED_FILES
from dsh_lsp_stdio.turn import Turn, is_empty

# In a larger monorepo, only the projects in which the name is written are loaded.
_PROJECTS_ALWAYS_LOADED = 16
_MAX_OPENED = 200


class TypeScript(Profile):
    name = "typescript"
    programs = ("typescript-language-server",)
    dialect = ECMASCRIPT
    sources = SOURCES
    project_files = PROJECT_FILES
    package_folders = ("node_modules",)

    async def survey(self) -> None:
        self._survey: tuple[Layout, Packages] | None = None
        self._pinned: set[str] = set()
        self._unloaded: set[str] | None = None

    def initialization_options(self) -> dict[str, Any]:
        # While a project loads, the syntax server would answer from the open file alone.
        tsserver = {"useSyntaxServer": "never", "useClientFileWatcher": True}
        return {"disableAutomaticTypingAcquisition": True, "tsserver": tsserver}

    async def update(self, changes: Sequence[Change]) -> None:
        edits = self.edits(changes)
        if WATCHED_FILES in self.client.registrations:
            # A file that was just closed is watched again only once tsserver has said so.
            await self._tsserver("status", {})
            self.client.send_events(changes)
        else:
            for change in edits:
                self.client.touch(change.path, language_of(change.path))
        if any(change.kind is not Kind.CHANGED for change in edits):
            self._survey = None
        elif self._survey:
            self._survey[1].forget(change.path for change in edits)
        if edits:
            self._unloaded = None

    async def answer(self, turn: Turn) -> Locations | Hover:
        try:
            answer = await (self._search(turn) if turn.searches else turn.ask())
        except ResponseError as error:
            if turn.word or "TypeScript Server Error" not in error.message:
                raise
            return decode(turn.query.operation, None)  # tsserver throws at a position between statements
        if is_empty(answer):
            await self._check_tsserver()
        return answer

    async def _search(self, turn: Turn) -> Locations | Hover:
        """tsserver searches only the projects that it has loaded, so load all that could matter."""
        if self._survey is None:
            layout = Layout(str(self.root), await self.feed.files(Layout.needs))
            self._survey = layout, Packages(self.client, layout)
        layout, packages = self._survey
        await turn.wait(self._load_projects(layout, turn.word), "loading the workspace's projects")
        strays = layout.strays(self._unloaded or set(), turn.path)
        reachable = await naming(turn.word, [path for path in strays if not layout.is_left_out(path)])
        with ExitStack() as stack:
            for path in reachable[:_MAX_OPENED]:
                stack.enter_context(self.client.opened(path, language_of(path)))
            answer = await turn.ask()
        if layout.config_of(turn.path) is None and not layout.has_config_above():
            turn.warnings.append(no_config(turn))
        elif len(reachable) > _MAX_OPENED:
            turn.warnings.append(f"{turn.listed(reachable[_MAX_OPENED:])} are in no tsconfig.json; add them to one")
        await packages.check(turn, answer)
        await note_left_out(turn, answer, list(filter(layout.is_left_out, strays)), "tsconfig.json leaves out")
        return answer

    async def _load_projects(self, layout: Layout, word: str) -> None:
        wanted = set(layout.configs.values())
        if len(wanted) > _PROJECTS_ALWAYS_LOADED:
            wanted = {config for path in await naming(word, layout.sources) if (config := layout.config_of(path))}
        for config in sorted(wanted - self._pinned):
            project = {
                "projectFileName": f"{config}.dsh-lsp",
                "rootFiles": [{"fileName": config}],
                "options": {},
            }
            await self._tsserver("openExternalProject", project)
            self._pinned.add(config)
            self._unloaded = None
        if self._unloaded is None:
            reply = await self._tsserver("synchronizeProjectList", {"knownProjects": []})
            projects = [project for project in (reply or {}).get("body") or () if not project["info"]["isInferred"]]
            loaded = {os.path.normpath(path) for project in projects for path in project["files"]}
            self._unloaded = set(layout.sources) - loaded if projects or not layout.configs else set()

    async def _tsserver(self, command: str, arguments: Any) -> Any:
        params = {"command": "typescript.tsserverRequest", "arguments": [command, arguments]}
        return await self.client.round_trip("workspace/executeCommand", params)

    async def _check_tsserver(self) -> None:
        """Some versions outlive their tsserver, and then find nothing anywhere."""
        reply = await self._tsserver("status", {})
        if isinstance(reply, dict) and reply.get("type") in ("noServer", "cancelled"):
            raise ConnectionLost("lost its tsserver")

    def means_nothing(self, error: ResponseError) -> bool:
        return "No content available" in error.message
