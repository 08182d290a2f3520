"""The projects that one MCP server answers for, and where each call is answered: here, or in the hooks' daemon."""

import asyncio
import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from dsh_lsp import ErrorCode, Lsp, LspError, Tool, ToolResult
from dsh_lsp.agents.sharing import call_in_daemon
from dsh_lsp.commands import load_config, mount_config
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.progress import Report
from dsh_lsp.kit.routing import no_server
from dsh_lsp.kit.uris import path_of
from dsh_lsp.kit.workspace import find_workspace, is_too_wide, project_above
from dsh_tool_lsp.frontends.tool import LspTool


class Projects:
    """There is one, unless the client has started the server in the home folder or above it."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments, self._start = arguments, find_workspace(arguments.workspace)
        self.is_adrift = not arguments.workspace and is_too_wide(self._start)
        self.tools: Sequence[Tool] = ()
        self._latest = None if self.is_adrift else self._start
        self._mounts: dict[Path, tuple[Lsp, AsyncExitStack]] = {}
        self._mounting = asyncio.Lock()
        self._callers = Counter[Path]()

    async def start(self) -> None:
        """It raises `LspError` for a failed start. Adrift, the tool is offered for the projects that may come."""
        self.tools = (await self._mounted(self._start, always=self.is_adrift)).tools

    async def aclose(self) -> None:
        async with AsyncExitStack() as all_of_them:
            for _, stack in self._mounts.values():
                all_of_them.push_async_exit(stack)

    def workspace_for(self, arguments: Mapping[str, Any], roots: Iterable[str]) -> Path:
        """That of the call's file, else of the client's roots, else of the call before."""
        if self.is_adrift:
            values = (arguments.get(name) for name in ("file_path", "within"))
            named = [each for value in values for each in (value if isinstance(value, list) else [value])]
            offered = list(filter(None, map(self._project_of, roots)))
            holding = (each for each in offered if any(os.path.exists(each / str(name)) for name in named if name))
            of_files = filter(None, (self._project_of(each) for each in named if isinstance(each, str)))
            earlier = [self._latest] if self._latest and (not offered or self._latest in offered) else []
            self._latest = next(iter([*of_files, *holding, *earlier, *offered]), None)
        if self._latest is None:
            cure = "give the absolute path of one of its files as file_path, or of its folder as within"
            raise LspError(
                ErrorCode.INVALID_ARGUMENT, f"the server began in {self._start}, and knows no project; {cure}"
            )
        return self._latest

    async def call(self, workspace: Path, name: str, arguments: Mapping[str, Any], report: Report | None) -> ToolResult:
        config = self._arguments.config and os.path.abspath(os.path.expanduser(self._arguments.config))
        setup = str(workspace), config, self._arguments.project_config
        if result := await call_in_daemon(setup, name, arguments, report):
            if workspace in self._mounts and not self._callers[workspace]:
                await self._mounts.pop(workspace)[1].aclose()
            return result
        self._callers[workspace] += 1
        try:
            tool = next((each for each in (await self._mounted(workspace)).tools if each.name == name), None)
            if tool is None:
                raise LspError(ErrorCode.UNAVAILABLE, no_server(workspace))
            return await (tool.call_for_text if isinstance(tool, LspTool) else tool.call)(arguments, report=report)
        finally:
            self._callers[workspace] -= 1

    @property
    def why_no_tool(self) -> str:
        return no_server(self._start)

    async def _mounted(self, workspace: Path, *, always: bool = False) -> Lsp:
        async with self._mounting:
            if workspace not in self._mounts:
                config = load_config(workspace, self._arguments.config, self._reads_project_file(workspace))
                stack = AsyncExitStack()
                mounted = await stack.enter_async_context(mount_config(config, always=always))
                self._mounts[workspace] = mounted.lsp, stack
            return self._mounts[workspace][0]

    def _reads_project_file(self, workspace: Path) -> bool:
        return bool(self._arguments.project_config) and not (self.is_adrift and workspace == self._start)

    def _project_of(self, name: str) -> Path | None:
        """For an absolute path or a URI. With no project above it, that is its own folder."""
        path = os.path.expanduser((path_of(name) or "") if name.startswith("file:") else name)
        if not os.path.isabs(path) or "\0" in path:
            return None
        real = Path(real_path(path))
        folder = next(each for each in (real, *real.parents) if os.path.isdir(each) or each == each.parent)
        is_in_latest = self._latest is not None and folder.is_relative_to(self._latest)
        found = project_above(folder) or (self._latest if self._latest and is_in_latest else folder)
        return None if is_too_wide(found) else found
