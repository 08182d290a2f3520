"""typescript-language-server, and TypeScript 7's own server."""

import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from dsh_lsp import Hover, Locations
from dsh_lsp_stdio.changes.tree import Change, Kind
from dsh_lsp_stdio.columns import ECMASCRIPT
from dsh_lsp_stdio.connection import ConnectionLost, ResponseError
from dsh_lsp_stdio.profiles.generic import Profile
from dsh_lsp_stdio.profiles.strays import naming, note_left_out
from dsh_lsp_stdio.profiles.typescript_layout import SOURCES, Layout
from dsh_lsp_stdio.registrations import WATCHED_FILES
from dsh_lsp_stdio.turn import Turn

# In a larger monorepo, only the projects in which the name is written are loaded.
_PROJECTS_ALWAYS_LOADED = 16
_MAX_OPENED = 200


class TypeScript(Profile):
    name = "typescript"
    programs = ("typescript-language-server",)
    dialect = ECMASCRIPT
    sources = SOURCES
    project_files = re.compile(r"[tj]sconfig.*\.json|package\.json")
    package_folders = ("node_modules",)

    async def survey(self) -> None:
        self._layout: Layout | None = None
        self._pinned: set[str] = set()
        self._loaded: dict[str, set[str]] | None = None

    def initialization_options(self) -> dict[str, Any]:
        # While a project loads, the syntax server would answer from the open file alone.
        tsserver = {"useSyntaxServer": "never", "useClientFileWatcher": True}
        return {"disableAutomaticTypingAcquisition": True, "tsserver": tsserver}

    async def update(self, changes: Sequence[Change]) -> None:
        edits = self.edits(changes)
        if WATCHED_FILES in self.client.registrations:
            self.client.send_events(changes)
        else:
            for change in edits:
                self.client.touch(change.path, _language(change.path))
        if any(change.kind is not Kind.CHANGED for change in edits):
            self._layout = None
        elif edits and self._layout:
            self._layout.forget_imports()
        if edits:
            self._loaded = None

    async def answer(self, turn: Turn) -> Locations | Hover:
        answer = await (self._search(turn) if turn.searches else turn.ask())
        if not (answer.parts if isinstance(answer, Hover) else answer.locations):
            await self._check_tsserver()
        return answer

    async def _search(self, turn: Turn) -> Locations | Hover:
        """tsserver searches only the projects that it has loaded, so load all that could matter."""
        if self._layout is None:
            self._layout = Layout(str(self.root), await self.feed.files(Layout.needs))
        layout = self._layout
        await turn.wait(self._load_projects(layout, turn.word), "loading the workspace's projects")
        loaded = self._loaded or {}
        strays = layout.strays(loaded, turn.path) if loaded or not layout.configs else []
        reachable = await naming(turn.word, [path for path in strays if not layout.is_left_out(path)])
        with ExitStack() as stack:
            for path in reachable[:_MAX_OPENED]:
                stack.enter_context(self.client.opened(path, _language(path)))
            answer = await turn.ask()
        if layout.config_of(turn.path) is None and not layout.has_config_above():
            turn.warnings.append(_no_config(turn))
        elif len(reachable) > _MAX_OPENED:
            turn.warnings.append(f"{turn.listed(reachable[_MAX_OPENED:])} are in no tsconfig.json; add them to one")
        if cut_off := await layout.behind_built_output(turn, answer, loaded):
            turn.warnings.append(
                f"packages reach {turn.word} through built output ({turn.listed(cut_off)}), so locations across "
                'packages may be missing; link their tsconfig.json files with "references" or "paths"'
            )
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
            self._loaded = None
        if self._loaded is None:
            reply = await self._tsserver("synchronizeProjectList", {"knownProjects": []})
            self._loaded = {
                os.path.normpath(project["info"]["projectName"]): set(map(os.path.normpath, project["files"]))
                for project in (reply or {}).get("body") or ()
                if not project["info"]["isInferred"]
            }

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


class NativeTypeScript(Profile):
    """TypeScript 7 follows the specification, but would run npm, and is as silent about a missing project."""

    programs = ("tsc", "tsgo")

    async def survey(self) -> None:
        self._layout = Layout(str(self.root), await self.feed.files(Layout.needs))

    def settings(self) -> dict[str, Any]:
        return {"typescript": {"disableAutomaticTypeAcquisition": True}}

    async def update(self, changes: Sequence[Change]) -> None:
        await super().update(changes)
        if any(change.kind is not Kind.CHANGED for change in changes):
            await self.survey()

    async def answer(self, turn: Turn) -> Locations | Hover:
        if not turn.searches:
            return await super().answer(turn)
        own = self._layout.config_of(turn.path)
        if own is None and not self._layout.has_config_above():
            turn.warnings.append(_no_config(turn))
        others = [path for path in self._layout.sources if self._layout.config_of(path) not in (own, None)]
        with ExitStack() as stack:  # a project is searched while one of its files is open
            for path in {self._layout.config_of(path): path for path in await naming(turn.word, others)}.values():
                stack.enter_context(self.client.opened(path, _language(path)))
            return await super().answer(turn)


def _no_config(turn: Turn) -> str:
    return (
        f"no tsconfig.json or jsconfig.json covers {turn.listed([turn.path])}, so locations in other files "
        "may be missing; add one to the project"
    )


def _language(path: str) -> str:
    return ("typescript" if "ts" in path[-3:] else "javascript") + ("react" if path.endswith("x") else "")
