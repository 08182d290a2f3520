"""typescript-language-server."""

import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from dsh_lsp import ErrorCode, LspError, Result
from dsh_lsp.disk import Change, Kind
from dsh_lsp.internal.paths import native_path
from dsh_lsp_stdio.protocol.columns import ECMASCRIPT
from dsh_lsp_stdio.protocol.contents import is_empty, without_files
from dsh_lsp_stdio.protocol.decode import decode
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.registrations import WATCHED_FILES
from dsh_lsp_stdio.servers.record import Record
from dsh_lsp_stdio.servers.typescript_checks import WHY_UNCHECKED, Checker
from dsh_lsp_stdio.servers.typescript_layout import PROJECT_FILES, SOURCES, TYPESCRIPT, Layout, language_of, no_config
from dsh_lsp_stdio.servers.typescript_packages import Packages
from dsh_lsp_stdio.servers.typescript_plugins import SVELTE_PLUGIN, VUE_PLUGIN, find_plugin
from dsh_lsp_stdio.servers.unsearched import naming
from dsh_lsp_stdio.wire.connection import ConnectionLost, ResponseError

# In a larger monorepo, only the projects in which the name is written are loaded.
_PROJECTS_ALWAYS_LOADED = 16
_MAX_OPENED = 200
_VUE_HELPERS = re.compile(r"@vue[/\\]language-core[/\\]types[/\\]|\.vue-global-types")
_DEPRECATED_OPTION = (5101, 5107)  # it still has its effect
_LOADING = "loading the workspace's projects"


class TypeScript(Checker):
    async def survey(self) -> None:
        self._survey: tuple[Layout, Packages] | None = None
        self._pinned: set[str] = set()
        self._faults: dict[str, list[str]] = {}
        self._unloaded: set[str] | None = None
        self._plugins = await self._find_plugins()

    def is_source(self, path: str) -> bool:
        return super().is_source(path) or (path.endswith(".svelte") and bool(self._plugins.get(SVELTE_PLUGIN)))

    async def _find_plugins(self) -> dict[str, str | None]:
        """Each that is wanted, with its folder if it was found. The entry's own list of plugins is left alone."""
        launch = self.client.launch
        if "plugins" in launch.options.initialization_options:
            return {}
        wanted = [VUE_PLUGIN] if self.client.language_of("a.vue") else []
        files = await self.feed.files(lambda path: path.endswith((".svelte", "package.json")))
        if any(path.endswith(".svelte") for path in files):
            wanted.append(SVELTE_PLUGIN)
        packages = (Path(path).parent for path in files if path.endswith("package.json"))
        projects = [self.root, launch.server.workspace, *sorted(packages)] if wanted else []
        return {name: find_plugin(name, launch, projects) for name in wanted}

    def facts(self) -> dict[str, str]:
        return {name: folder for name, folder in self._plugins.items() if folder}

    def fault(self) -> str | None:
        if self._plugins.get(VUE_PLUGIN, "not wanted"):
            return None
        trust = "" if self.client.launch.server.trusted else ", and `dsh-lsp trust`"
        return (
            f".vue files need {VUE_PLUGIN}; run `npm install -D {VUE_PLUGIN}`{trust}, or install it beside the server"
        )

    def initialization_options(self) -> dict[str, Any]:
        # While a project loads, the syntax server would answer from the open file alone.
        tsserver = {"useSyntaxServer": "never", "useClientFileWatcher": True}
        languages = {VUE_PLUGIN: [self.client.language_of("a.vue")], SVELTE_PLUGIN: []}
        plugins = [
            {"name": name, "location": folder, "languages": languages[name]}
            for name, folder in self._plugins.items()
            if folder
        ]
        options = {"disableAutomaticTypingAcquisition": True, "tsserver": tsserver}
        return options | {"plugins": plugins} if plugins else options

    async def update(self, changes: Sequence[Change]) -> None:
        edits = self.edits(changes)
        if WATCHED_FILES in self.client.registrations:
            # A file that was just closed is watched again only once tsserver has said so.
            with suppress(ResponseError):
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

    async def answer(self, exchange: Exchange) -> Result:
        if exchange.path.endswith(".vue") and (fault := self.fault()):
            raise LspError(ErrorCode.UNAVAILABLE, fault)
        try:
            answer = await (self._search(exchange) if exchange.searches else exchange.ask())
        except ResponseError as error:
            if exchange.word or exchange.row.alone or "TypeScript Server Error" not in error.message:
                raise
            return exchange.nothing()  # tsserver throws at a position between statements
        if is_empty(answer):
            await self._check_tsserver()
        return self._without_glue(answer)

    async def answer_for_workspace(self, exchange: Exchange) -> Result:
        return self._without_glue(await super().answer_for_workspace(exchange))

    def _without_glue(self, answer: Result) -> Result:
        """A name in a template also leads into the helper types of the code that is made from it."""
        return without_files(answer, _VUE_HELPERS.search) if self.client.language_of("a.vue") else answer

    async def _search(self, exchange: Exchange) -> Result:
        """tsserver searches only the projects that it has loaded, so load all that could matter."""
        if self._survey is None:
            layout = await Layout.of(self.root, self.feed)
            self._survey = layout, Packages(self.client, self.feed, layout)
        layout, packages = self._survey
        try:
            await exchange.wait(self._load_projects(layout, exchange.word), _LOADING)
        except ResponseError as error:
            exchange.doubt(_LOADING, error)
        strays = layout.strays(self._unloaded or set(), exchange.path)
        reachable = await naming(self.feed, exchange.word, [path for path in strays if not layout.is_left_out(path)])
        with ExitStack() as stack:
            for path in reachable[:_MAX_OPENED]:
                stack.enter_context(self.client.opened(path, language_of(path)))
            answer = await exchange.ask()
        if layout.config_of(exchange.path) is None and not layout.has_config_above():
            exchange.warnings.append(no_config(exchange))
        elif len(reachable) > _MAX_OPENED:
            exchange.warnings.append(
                f"{exchange.listed(reachable[_MAX_OPENED:])} are in no tsconfig.json; add them to one"
            )
        await packages.check(exchange, answer)
        return answer

    async def _load_projects(self, layout: Layout, word: str) -> None:
        wanted = set(layout.configs.values())
        if len(wanted) > _PROJECTS_ALWAYS_LOADED:
            wanted = {
                config for path in await naming(self.feed, word, layout.sources) if (config := layout.config_of(path))
            }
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
            loaded = {native_path(path) for project in projects for path in project["files"]}
            self._unloaded = set(layout.sources) - loaded if projects or not layout.configs else set()

    async def _tsserver(self, command: str, arguments: Any) -> Any:
        params = {"command": "typescript.tsserverRequest", "arguments": [command, arguments]}
        return await self.client.round_trip("workspace/executeCommand", params)

    async def _check_tsserver(self) -> None:
        """Some versions outlive their tsserver, and then find nothing anywhere."""
        with suppress(ResponseError):  # a version that does not pass requests on
            reply = await self._tsserver("status", {})
            if isinstance(reply, dict) and reply.get("type") in ("noServer", "cancelled"):
                raise ConnectionLost("lost its tsserver")

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """Its pushes name no version and come in parts. tsserver itself answers for the text that it has."""
        found = []
        for command in ("syntacticDiagnosticsSync", "semanticDiagnosticsSync"):
            reply = await self._tsserver(command, {"file": exchange.path})
            if reply is None:  # a version that does not pass requests on
                return await super().diagnostics(exchange)
            if not isinstance(reply, dict) or not isinstance(reply.get("body"), list):
                raise ConnectionLost("lost its tsserver")
            found += decode(lambda body, _: list(map(_diagnostic, body)), reply["body"])
        if not exchange.on_trial:
            self.remark_on_checks(exchange, *await self._config_and_faults(exchange.path))
        return found

    async def _config_and_faults(self, path: str) -> tuple[str | None, list[str]]:
        project = await self._tsserver("projectInfo", {"file": path, "needFileNameList": False})
        config = project["body"]["configFileName"]
        if not config.endswith(".json"):  # an inferred project
            return None, []
        if config not in self._faults:
            listed = await self._tsserver("synchronizeProjectList", {"knownProjects": []})
            own = (each for each in listed["body"] if each["info"]["projectName"] == config)
            of_text = await self._tsserver("semanticDiagnosticsSync", {"file": config, "projectFileName": config})
            items = [*(of_text.get("body") or ()), *(item for each in own for item in each.get("projectErrors", ()))]
            self._faults[config] = [str(each.get("text") or each["message"]) for each in items if _is_fault(each)]
        return native_path(config), self._faults[config]

    def means_nothing(self, error: ResponseError) -> bool:
        return "No content available" in error.message or "No Project" in error.message


class Vtsls(TypeScript):
    """The same tsserver behind another wrapper, which takes VS Code's settings and offers no file events."""

    async def _find_plugins(self) -> dict[str, str | None]:
        return {}

    def initialization_options(self) -> dict[str, Any]:
        return {}

    def settings(self) -> dict[str, Any]:
        return {"typescript": {"tsserver": {"useSyntaxServer": "never"}, "disableAutomaticTypeAcquisition": True}}

    def alters_project(self, change: Change) -> bool:
        """tsserver's own watcher finds a new or a deleted file only some time later."""
        return super().alters_project(change) or (change.kind is not Kind.CHANGED and bool(self.edits([change])))


def _is_fault(item: Any) -> bool:
    return bool(item["category"] == "error" and item.get("code") not in _DEPRECATED_OPTION)


def _diagnostic(item: Any) -> dict[str, Any]:
    span = {end: {"line": item[end]["line"] - 1, "character": item[end]["offset"] - 1} for end in ("start", "end")}
    severity = {"error": 1, "warning": 2, "message": 3}.get(item["category"], 4)
    return {"range": span, "severity": severity, "message": item["text"], "code": item.get("code")}


RECORDS = [
    Record(
        "typescript",
        rank=20,
        language=TYPESCRIPT,
        commands={"typescript-language-server --stdio": "npm install -g typescript-language-server typescript@6"},
        introduction=r"Using Typescript version|typescript-language-server",
        cures={
            r"(?i)valid TypeScript installation|find (module )?.?typescript|tsserver.*not (be )?found|no tsserver": (
                "it found no TypeScript that ships tsserver; run `npm install -D typescript@6`, or with TypeScript 7 "
                'use "command": "tsc", "args": ["--lsp", "--stdio"]'
            )
        },
        runs_on_node=True,
        dialect=ECMASCRIPT,
        sources=SOURCES,
        project_files=PROJECT_FILES,
        package_folders=("node_modules",),
        why_unchecked=WHY_UNCHECKED,
        heeds_open_texts=True,
        profile=TypeScript,
    ),
    Record(
        "vtsls",
        rank=22,
        language=TYPESCRIPT,
        commands={"vtsls --stdio": "npm install -g @vtsls/language-server"},
        runs_on_node=True,
        pulls_settings=True,
        dialect=ECMASCRIPT,
        sources=SOURCES,
        project_files=PROJECT_FILES,
        package_folders=("node_modules",),
        why_unchecked=WHY_UNCHECKED,
        heeds_open_texts=True,
        profile=Vtsls,
    ),
]
