"""A mount: the providers and tools of one configuration, and their lifetime."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, nullcontext
from os import PathLike
from typing import NamedTuple

from dsh_lsp.config.merge import Config, load_config
from dsh_lsp.internal.tidying import Tidying
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp.model.ports import Provider
from dsh_lsp.model.sessions import Follower
from dsh_lsp.runtime.lsp import Lsp
from dsh_lsp.runtime.plugins import Plugins

log = logging.getLogger(__name__)


class Mounted(NamedTuple):
    """A mount with its parts in view, for the commands that report on them."""

    lsp: Lsp
    plugins: list[str]
    providers: Mapping[str, Provider]


@asynccontextmanager
async def mount_config(config: Config, plugins: Iterable[object] = (), always: bool = False) -> AsyncIterator[Mounted]:
    """With no server, no plugin is loaded, unless `always`. A server that waits has a tool, which says why."""
    providers: dict[str, Provider] = {}
    lsp = Lsp(config, providers)
    names: list[str] = []
    tidying = Tidying() if config.servers else None
    try:
        for waiting in config.waiting:
            log.warning("%s", waiting)
        if config.servers or always or any(each.is_server for each in config.waiting):
            loaded = Plugins(plugins)
            names = loaded.names
            for server in config.servers:
                providers[server.name] = loaded.provider(server, lsp.disk)
            lsp.tools = loaded.tools(lsp, config.tool)
        yield Mounted(lsp, names, providers)
    finally:
        if tidying:
            tidying.close()
        for follower in (each for each in lsp.tools if isinstance(each, Follower)):
            follower.stop_following()
        lsp._dispose()
        # An anyio scope cancels again at every await. It can only be at work where anyio was imported.
        anyio = sys.modules.get("anyio")
        with anyio.CancelScope(shield=True) if anyio else nullcontext():
            try:
                await _close(providers)
            finally:
                lsp.disk.close()


async def _close(providers: Mapping[str, Provider]) -> None:
    """Every `aclose` is begun. Cancelling this cancels them, which tells them to hurry, and still waits for them."""

    async def close(name: str, provider: Provider) -> None:
        try:
            await provider.aclose()
        except Exception as error:
            log.warning('server "%s" failed to close: %r', name, error)

    closing = [asyncio.create_task(close(name, provider)) for name, provider in providers.items()]
    try:
        if closing:
            await asyncio.wait(closing)
    except asyncio.CancelledError:
        for task in closing:
            task.cancel()
        await asyncio.wait(closing)
        raise


@asynccontextmanager
async def mount(
    workspace: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    plugins: Iterable[object] = (),
    project_config: bool = True,
) -> AsyncIterator[Lsp]:
    """Mount the enabled servers, or raise `LspError`. Leaving the block stops every one.

    `workspace` defaults to the nearest folder upward that is a git repository, else the current one. `config` names
    the only file to read. `plugins` are used beside the installed ones, and are asked first.
    """
    async with mount_config(load_config(find_workspace(workspace), config, project_config), plugins) as mounted:
        yield mounted.lsp
