"""The projects that tsserver has been made to load, and the files of each."""

import json
import os
import tempfile
from collections.abc import Awaitable, Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from dsh_lsp.internal.paths import native_path
from dsh_lsp.kit.threads import are_many, sized
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.servers.typescript.configs import folder_like, references_of
from dsh_lsp_stdio.servers.typescript.layout import CONFIGS, JAVASCRIPT, Layout


async def ask_tsserver(client: Client, command: str, arguments: Any) -> Any:
    params = {"command": "typescript.tsserverRequest", "arguments": [command, arguments]}
    return await client.round_trip("workspace/executeCommand", params)


class Projects:
    """A project is named by the path of its configuration."""

    def __init__(self, tsserver: Callable[[str, Any], Awaitable[Any]], scratch: str) -> None:
        self._tsserver, self._scratch = tsserver, scratch
        self._stand_ins: dict[str, str] = {}
        """Configurations of ours, each with the project's that it extends."""
        self._pinned: set[str] = set()
        self._is_listed = False
        self._loaded_whole: Layout | None = None
        """The layout of which every project has been loaded since the last edit."""
        self._infos: dict[str, Any] = {}
        self._holders: dict[str, list[str]] = {}
        self._strays: dict[tuple[Layout, bool], set[str]] = {}

    def forget(self) -> None:
        """An edit may bring files into a project."""
        self._is_listed, self._loaded_whole = False, None

    def config_of(self, path: str) -> str | None:
        """Of several that hold a file: the nearest above it, and there the plain `tsconfig.json`."""

        def fitness(config: str) -> tuple[bool, int, int]:
            folder, name = os.path.split(config)
            return is_inside(path, folder), len(folder), -len(name)

        return max(self._holders.get(path, ()), key=fitness, default=None)

    def name_of(self, config: str) -> str:
        """As tsserver spells it."""
        return str(self._infos[config]["projectName"]) if config in self._infos else Path(config).as_posix()

    def named(self, name: str) -> str:
        """The project that tsserver calls so."""
        return self._stand_ins.get(native_path(name), native_path(name))

    def checks(self, config: str) -> bool:
        return not self._infos[config].get("options", {}).get("noCheck")

    def strays(self, layout: Layout, queried: str) -> set[str]:
        """The files in no loaded project that may use what a file declares, until the projects are listed again."""
        beside_javascript = queried.endswith(JAVASCRIPT)
        if (layout, beside_javascript) not in self._strays:
            found = layout.strays(self._unloaded(layout), beside_javascript=beside_javascript)
            self._strays[layout, beside_javascript] = found
        return self._strays[layout, beside_javascript] - {queried}

    def _unloaded(self, layout: Layout) -> set[str]:
        """None are known of a server that does not list its projects."""
        return set(layout.sources) - self._holders.keys() if self._infos or not layout.configs else set()

    async def load_all(self, layout: Layout) -> None:
        if self._loaded_whole is layout and self._is_listed:
            return
        await self.load(layout.configs.values())
        await self.load_those_of(layout.written, layout)
        self._loaded_whole = layout

    async def load_those_of(self, paths: Collection[str], layout: Layout) -> None:
        """The nearest project of each file, and then the other projects above a file which that one leaves out."""
        await self.load(await sized(lambda: set(filter(None, map(layout.config_of, paths))), large=are_many(paths)))
        left_out = [path for path in paths if not self._holders.get(path)]
        others = (config for path in left_out for config in layout.second_configs_of(path))
        await self.load(await sized(lambda: set(others), large=are_many(left_out)))

    async def load(self, configs: Iterable[str]) -> None:
        for config in sorted(set(configs) - self._pinned):
            file = config if os.path.basename(config) in CONFIGS else self._stand_in_for(config)
            project = {"projectFileName": f"{config}.dsh-lsp", "rootFiles": [{"fileName": file}], "options": {}}
            await self._tsserver("openExternalProject", project)
            self._pinned.add(config)
            self._is_listed = False
        if not self._is_listed:
            await self._list()

    def _stand_in_for(self, config: str) -> str:
        """tsserver loads a configuration by no other name."""
        folder = folder_like(config, Path(tempfile.mkdtemp(dir=self._scratch)))
        settings = {
            "extends": config,
            "compilerOptions": {"rootDir": Path(config).anchor},
            "references": [{"path": each} for each in references_of(config)],
        }
        stand_in = folder / "tsconfig.json"
        stand_in.write_text(json.dumps(settings))
        self._stand_ins[native_path(str(stand_in))] = config
        return str(stand_in)

    async def _list(self) -> None:
        wish = {"knownProjects": [], "includeProjectReferenceRedirectInfo": True}
        reply = await self._tsserver("synchronizeProjectList", wish)
        self._infos, self._holders, self._strays = {}, {}, {}
        for project in (reply or {}).get("body") or ():
            if project["info"]["isInferred"]:
                continue
            config = self.named(project["info"]["projectName"])
            self._infos[config] = project["info"]
            for file in project["files"]:
                holders = self._holders.setdefault(native_path(file["fileName"]), [])
                if not file["isSourceOfProjectReferenceRedirect"]:  # such a file is checked only in its own project
                    holders.append(config)
        self._is_listed = True
