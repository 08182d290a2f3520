"""A mount: the providers and tools of one configuration, and their lifetime."""

import asyncio
import logging
import os
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.config.merge import Config, load_config
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp.model.errors import ErrorCode, LspError
from dsh_lsp.model.values import Hover, Locations, Operation, Position, Provider, Query, Source, Tool
from dsh_lsp.runtime.checks import check_result
from dsh_lsp.runtime.plugins import Plugins
from dsh_lsp.runtime.router import extension_of, route
from dsh_lsp.runtime.source import read_source

log = logging.getLogger(__name__)

# A provider's own timeout says more than ours, so it gets a moment to arrive first.
_DEADLINE_GRACE = 0.1


class Lsp:
    """What `mount` yields. `workspace` is resolved; `tools` is empty when no server is enabled."""

    def __init__(self, config: Config, providers: Mapping[str, Provider]) -> None:
        self.workspace: Path = config.workspace
        self.tools: tuple[Tool, ...] = ()
        self._config = config
        self._providers = providers
        self._running: set[asyncio.Timeout] = set()
        self._closed = False

    def read(self, path: str | PathLike[str], *, workspace: str | PathLike[str] | None = None) -> Source:
        """Read a file of the mounted workspace, or of the one named."""
        self._check_open()
        root = self.workspace if workspace is None else find_workspace(workspace, ErrorCode.INVALID_ARGUMENT)
        name, routes = os.fspath(path), self._config.routes
        _, language_id = route(routes, name)
        source = read_source(root, name, language_id, self._config.max_document_bytes)
        if extension_of(str(source.path), routes) != extension_of(name, routes):
            return self.read(source.path, workspace=root)  # a symlink: the server is asked about its target
        return source

    async def query(
        self,
        operation: Operation | str,
        source: Source,
        position: Position,
        *,
        timeout: float = 55.0,
        report: Callable[[str], None] | None = None,
    ) -> Locations | Hover:
        """Ask the source's server, and answer or raise `LspError` within `timeout` seconds."""
        self._check_open()
        try:
            asked = Operation(operation), source, position, time.monotonic() + timeout
        except ValueError:
            message = f"operation must be one of {', '.join(Operation)}, not {operation!r}"
            raise LspError(ErrorCode.INVALID_ARGUMENT, message) from None
        query = Query(*asked, report) if report else Query(*asked)
        server, _ = route(self._config.routes, str(source.path))
        limit = asyncio.timeout(timeout + _DEADLINE_GRACE)
        try:
            async with limit:
                self._running.add(limit)
                result = await self._providers[server.name].query(query)
        except LspError:
            raise
        except Exception as error:
            self._check_open()
            if limit.expired():
                message = f'server "{server.name}" gave no answer in {timeout:g} s; call again'
                raise LspError(ErrorCode.TIMEOUT, message) from None
            log.debug("the provider raised", exc_info=True)
            message = f'the host "{server.host}" of server "{server.name}" raised {type(error).__name__}: {error}'
            raise LspError(ErrorCode.SERVER_FAILED, message) from error
        finally:
            self._running.discard(limit)
        return check_result(result, query.operation, server)

    def _check_open(self) -> None:
        if self._closed:
            raise LspError(ErrorCode.DISPOSED, "the language servers were shut down; mount them again")

    async def _close(self) -> None:
        self._closed = True
        for limit in self._running:
            if not limit.expired():
                limit.reschedule(0)

        async def close(name: str, provider: Provider) -> None:
            try:
                await provider.aclose()
            except Exception as error:
                log.warning('server "%s" failed to close: %r', name, error)

        await asyncio.gather(*(close(name, provider) for name, provider in self._providers.items()))


class Mounted(NamedTuple):
    """A mount with its parts in view, for the commands that report on them."""

    lsp: Lsp
    plugins: list[str]
    providers: Mapping[str, Provider]


@asynccontextmanager
async def mount_config(config: Config, plugins: Iterable[object] = (), always: bool = False) -> AsyncIterator[Mounted]:
    """With no server, no plugin is loaded, unless `always`."""
    providers: dict[str, Provider] = {}
    lsp = Lsp(config, providers)
    names: list[str] = []
    try:
        if config.servers or always:
            loaded = Plugins(plugins)
            names = loaded.names
            for server in config.servers:
                providers[server.name] = loaded.provider(server)
            lsp.tools = loaded.tools(lsp, config.tool)
        yield Mounted(lsp, names, providers)
    finally:
        await lsp._close()


@asynccontextmanager
async def mount(
    workspace: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    plugins: Iterable[object] = (),
    project_config: bool = True,
) -> AsyncIterator[Lsp]:
    """Mount the enabled servers, or raise `LspError`. Leaving the block stops every one.

    `workspace` defaults to the nearest folder upward that holds `.git`, else the current one. `config` names
    the only file to read. `plugins` are used beside the installed ones, and are asked first.
    """
    async with mount_config(load_config(find_workspace(workspace), config, project_config), plugins) as mounted:
        yield mounted.lsp
