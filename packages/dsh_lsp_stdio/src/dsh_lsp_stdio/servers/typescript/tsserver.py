"""typescript-language-server."""

import asyncio
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from dsh_lsp import ErrorCode, LspError, Result, Source
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.entry.guard import NEEDS_TRUST
from dsh_lsp_stdio.protocol.columns import ECMASCRIPT
from dsh_lsp_stdio.protocol.contents import is_empty, without_files
from dsh_lsp_stdio.protocol.decode import decode
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.registrations import WATCHED_FILES
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.servers.chains import above
from dsh_lsp_stdio.servers.record import Record
from dsh_lsp_stdio.servers.typescript.checks import RULES_OF_BREAKS, WHY_UNCHECKED, TypeScriptChecks
from dsh_lsp_stdio.servers.typescript.layout import (
    PROJECT_FILES,
    SOURCES,
    TYPESCRIPT,
    Layout,
    no_config,
    script_language,
)
from dsh_lsp_stdio.servers.typescript.packages import Packages
from dsh_lsp_stdio.servers.typescript.plugins import (
    PLUGINS_BY_EXTENSION,
    SVELTE_PLUGIN,
    VUE_PLUGIN,
    configs_with_plugins,
    find_plugin,
    harmless_typescript,
)
from dsh_lsp_stdio.servers.typescript.projects import Projects, ask_tsserver
from dsh_lsp_stdio.servers.unsearched import naming
from dsh_lsp_stdio.wire.connection import ConnectionLost, ResponseError

# In a larger monorepo, only the projects in which the name is written are loaded.
_PROJECTS_ALWAYS_LOADED = 4
_MAX_OPENED = 200
_AT_ONCE = 64
_CHECKS = ("syntacticDiagnosticsSync", "semanticDiagnosticsSync")
_VUE_HELPERS = re.compile(r"@vue[/\\]language-core[/\\]types[/\\]|\.vue-global-types")
_VUE_OPTIONS = re.compile(r"vueCompilerOptions.*plugins", re.DOTALL)
_DEPRECATED_OPTION = (5101, 5107)  # it still has its effect
_LOADING = "loading the workspace's projects"


class TypeScript(TypeScriptChecks):
    async def survey(self) -> None:
        self._survey: tuple[Layout, Packages] | None = None
        self._projects = Projects(partial(ask_tsserver, self.client), self.scratch)
        self._checked_unopened: set[str] = set()
        self._found_unopened: dict[str, list[Any]] = {}
        """Since the last change, so that a check that was cut off goes on."""
        self._faults: dict[str, list[str]] = {}
        self._plugins = await self._find_plugins()
        self._tsserver_path: str | None = None
        self._vue_plugins_in: str | None = None
        if not self.guard.trusted:
            await self._keep_from_running_the_project()

    async def _keep_from_running_the_project(self) -> None:
        files = await self.feed.files(lambda path: re.fullmatch(PROJECT_FILES, os.path.basename(path)))
        configs = [path for path in (*files, *above(self.root, PROJECT_FILES)) if not path.endswith("package.json")]
        with_plugins = await asyncio.to_thread(configs_with_plugins, configs)
        launch = self.client.launch
        self._tsserver_path = await harmless_typescript(launch, self.root, self.guard, has_plugins=bool(with_plugins))
        if self._plugins.get(VUE_PLUGIN):
            self._vue_plugins_in = next(
                (path for path, text in with_plugins.items() if _VUE_OPTIONS.search(text)), None
            )
            if self._vue_plugins_in:
                self._plugins[VUE_PLUGIN] = None
        if self._plugins.get(SVELTE_PLUGIN):  # it loads the project's compiler
            folders = {folder for path in (*files, str(self.root / "_")) for folder in Path(path).parents}
            if await self.guard.withholds(*(folder / "node_modules" / "svelte" for folder in folders)):
                self._plugins[SVELTE_PLUGIN] = None

    def is_source(self, path: str) -> bool:
        plugin = PLUGINS_BY_EXTENSION.get(os.path.splitext(path)[1], "")
        return super().is_source(path) or bool(self._plugins.get(plugin))

    async def _find_plugins(self) -> dict[str, str | None]:
        """Each that is wanted, with its folder if it was found. The entry's own list of plugins is left alone."""
        launch = self.client.launch
        if "plugins" in launch.options.initialization_options:
            return {}
        wanted = [VUE_PLUGIN] if self.client.language_of("a.vue") else []
        files = await self.feed.files(lambda path: path.endswith((*PLUGINS_BY_EXTENSION, "package.json")))
        wanted += (
            name for ending, name in PLUGINS_BY_EXTENSION.items() if any(path.endswith(ending) for path in files)
        )
        packages = (Path(path).parent for path in files if path.endswith("package.json"))
        projects = [self.root, launch.server.workspace, *sorted(packages)] if wanted else []
        return {name: find_plugin(name, launch, projects, trusted=self.guard.trusted) for name in wanted}

    def facts(self) -> dict[str, str]:
        return {name: folder for name, folder in self._plugins.items() if folder}

    def fault(self) -> str | None:
        if self._plugins.get(VUE_PLUGIN, "not wanted"):
            return None
        if self._vue_plugins_in:
            name = relative(self._vue_plugins_in, self.root)
            return f".vue files cannot be read without running the plugins that {name} names; {NEEDS_TRUST}"
        trust = "" if self.guard.trusted else ", and `dsh-lsp trust`"
        return (
            f".vue files need {VUE_PLUGIN}; run `npm install -D {VUE_PLUGIN}`{trust}, or install it beside the server"
        )

    def initialization_options(self) -> dict[str, Any]:
        # While a project loads, the syntax server would answer from the open file alone.
        # tsserver's own watcher reports a change some time later than our events do.
        tsserver = {"useSyntaxServer": "never", "useClientFileWatcher": True}
        if self._tsserver_path:
            tsserver["path"] = self._tsserver_path
        languages = {VUE_PLUGIN: [self.client.language_of("a.vue")]}
        plugins = [
            {"name": name, "location": folder, "languages": languages.get(name, [])}
            for name, folder in self._plugins.items()
            if folder
        ]
        options = {"disableAutomaticTypingAcquisition": True, "tsserver": tsserver}  # that would download packages
        return options | {"plugins": plugins} if plugins else options

    async def update(self, changes: Sequence[DiskChange]) -> None:
        edits = self.edits(changes)
        self._found_unopened.clear()
        if WATCHED_FILES in self.client.registrations:
            # A file that was just closed is watched again only once tsserver has said so.
            with suppress(ResponseError):
                await self._tsserver("status", {})
            self.client.send_events(changes)
        else:
            for change in edits:
                self.client.touch(change.path, script_language(change.path))
        if any(change.kind is not Kind.CHANGED for change in edits):
            self._survey = None
        elif self._survey:
            self._survey[1].forget(change.path for change in edits)
        if edits:
            self._projects.forget()

    async def answer(self, exchange: Exchange) -> Result:
        if exchange.path.endswith(".vue") and (fault := self.fault()):
            raise LspError(ErrorCode.UNAVAILABLE, fault)
        try:
            if not exchange.searches:
                await self._load_second_project(exchange.path)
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

    async def _surveyed(self) -> tuple[Layout, Packages]:
        if self._survey is None:
            layout = await Layout.of(self.root, self.feed)
            self._survey = layout, await Packages.of(self.client, self.feed, layout)
        return self._survey

    async def _search(self, exchange: Exchange) -> Result:
        """tsserver searches only the projects that it has loaded, so load all that could matter."""
        layout, packages = await self._surveyed()
        try:
            await exchange.wait(self._load_projects(layout, exchange.word), _LOADING)
        except ResponseError as error:
            exchange.doubt(_LOADING, error)
        reachable = await naming(self.feed, exchange.word, self._projects.strays(layout, exchange.path))
        with ExitStack() as stack:
            for path in reachable[:_MAX_OPENED]:
                stack.enter_context(self.client.opened(path, script_language(path)))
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
        if len(layout.configs) > _PROJECTS_ALWAYS_LOADED:
            await self._projects.load_those_of(await naming(self.feed, word, layout.sources), layout)
        else:
            await self._projects.load_all(layout)

    async def _load_second_project(self, path: str) -> None:
        """tsserver looks only for `tsconfig.json`, and not for such as `tsconfig.spec.json`."""
        layout, _ = await self._surveyed()
        with suppress(ResponseError):
            if layout.second_configs_of(path) and await self._config_of(path) is None:
                await self._projects.load_those_of([path], layout)

    async def _tsserver(self, command: str, arguments: Any) -> Any:
        return await ask_tsserver(self.client, command, arguments)

    async def _check_tsserver(self) -> None:
        """Some versions outlive their tsserver, and then find nothing anywhere."""
        with suppress(ResponseError):  # a version that does not pass requests on
            reply = await self._tsserver("status", {})
            if isinstance(reply, dict) and reply.get("type") in ("noServer", "cancelled"):
                raise ConnectionLost("lost its tsserver")

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """Its pushes name no version and come in parts. tsserver itself answers for the text that it has."""
        found = []
        for command in _CHECKS:
            reply = await self._tsserver(command, {"file": exchange.path})
            if reply is None:  # a version that does not pass requests on
                return await super().diagnostics(exchange)
            found += _diagnostics(reply)
        if not exchange.on_trial:
            config = await self._config_of(exchange.path)
            self.remark_on_checks(exchange, config, await self._faults_of(config) if config else ())
            if config is None:
                name = exchange.listed([exchange.path])
                exchange.notes.append(f"{name} is in no tsconfig.json, so it is checked with default options")
        return found

    async def check_project(self, round_: Round) -> None:
        """Each file is checked unopened, in the project that holds it."""
        layout, packages = await self._surveyed()
        if not layout.configs or await self._tsserver("status", {}) is None:
            return
        waiting = list(round_.waiting)
        await packages.check_change(round_)
        for first in range(0, len(waiting), _AT_ONCE):
            some = waiting[first : first + _AT_ONCE]
            await self._projects.load_those_of(some, layout)
            for path in some:  # tsserver keeps the order of its queue, in which a question would wait behind them all
                await self._check_unopened(round_, path, layout)
            for config in sorted(set(filter(None, map(self._projects.config_of, some)))):
                self.warn_of_faults(round_.exchange, config, await self._faults_of(config))

    async def cut_off(self, paths: Sequence[str], changed: Sequence[str]) -> Mapping[str, str]:
        _, packages = await self._surveyed()
        return await packages.cut_off(paths, changed)

    async def _check_unopened(self, round_: Round, path: str, layout: Layout) -> None:
        config = self._projects.config_of(path)
        if config is None:
            if path.endswith(SOURCES) and (layout.config_of(path) or not layout.has_config_above()):
                round_.leave_out(path)
            return
        is_pointed = path in round_.request.pointed
        if not path.endswith(SOURCES) or (is_pointed and not self._is_checked_in_full(path, config)):
            return
        if path not in self._found_unopened:
            place = {"file": path, "projectFileName": self._projects.name_of(config)}
            replies = await asyncio.gather(*(self._tsserver(command, place) for command in _CHECKS))
            self._found_unopened[path] = [each for reply in replies for each in _diagnostics(reply)]
        round_.report(path, self._found_unopened[path])
        if is_pointed:
            self._checked_unopened.add(path)

    def _is_checked_in_full(self, path: str, config: str) -> bool:
        """Any other file gets a note or a proof, for which it must be opened."""
        is_typed = path.endswith((".ts", ".tsx", ".mts", ".cts")) and ".d." not in os.path.basename(path)
        return is_typed and self._projects.checks(config) and "@ts-nocheck" not in (peek(path) or "")

    def with_an_error(self, source: Source) -> str | None:
        is_proved = str(source.path) in self._checked_unopened and "@ts-nocheck" not in source.text
        return None if is_proved else super().with_an_error(source)

    async def _config_of(self, path: str) -> str | None:
        """For an open file. None if its project is one that tsserver has inferred."""
        project = await self._tsserver("projectInfo", {"file": path, "needFileNameList": False})
        config = project["body"]["configFileName"]
        return self._projects.named(config) if config.endswith(".json") else None

    async def _faults_of(self, path: str) -> list[str]:
        config = self._projects.name_of(path)
        if config not in self._faults:
            listed = await self._tsserver("synchronizeProjectList", {"knownProjects": []})
            own = (each for each in listed["body"] if each["info"]["projectName"] == config)
            of_text = await self._tsserver("semanticDiagnosticsSync", {"file": config, "projectFileName": config})
            items = [*(of_text.get("body") or ()), *(item for each in own for item in each.get("projectErrors", ()))]
            self._faults[config] = [str(each.get("text") or each["message"]) for each in items if _is_fault(each)]
        return self._faults[config]

    def means_nothing(self, error: ResponseError) -> bool:
        return "No content available" in error.message or "No Project" in error.message


class Vtsls(TypeScript):
    """The same tsserver behind another wrapper, which takes VS Code's settings and offers no file events."""

    async def _find_plugins(self) -> dict[str, str | None]:
        return {}

    async def _keep_from_running_the_project(self) -> None:
        """It brings its own TypeScript."""

    def initialization_options(self) -> dict[str, Any]:
        return {}

    def settings(self) -> dict[str, Any]:
        return {"typescript": {"tsserver": {"useSyntaxServer": "never"}, "disableAutomaticTypeAcquisition": True}}

    def alters_project(self, change: DiskChange) -> bool:
        """tsserver's own watcher finds a new or a deleted file only some time later."""
        return super().alters_project(change) or (change.kind is not Kind.CHANGED and bool(self.edits([change])))


def _is_fault(item: Any) -> bool:
    return bool(item["category"] == "error" and item.get("code") not in _DEPRECATED_OPTION)


def _diagnostics(reply: Any) -> list[dict[str, Any]]:
    if not isinstance(reply, dict) or not isinstance(reply.get("body"), list):
        raise ConnectionLost("lost its tsserver")
    return decode(lambda body, _: list(map(_diagnostic, body)), reply["body"])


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
        rules_of_breaks=RULES_OF_BREAKS,
        why_unchecked=WHY_UNCHECKED,
        checks_on_demand=True,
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
        rules_of_breaks=RULES_OF_BREAKS,
        why_unchecked=WHY_UNCHECKED,
        checks_on_demand=True,
        profile=Vtsls,
    ),
]
