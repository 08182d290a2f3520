"""The plugin `lsp-stdio`."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dsh_lsp import Hover, Locations, Query, Server, hookimpl
from dsh_lsp_stdio.entry.launch import Launch, prepare

if TYPE_CHECKING:
    from dsh_lsp.disk.watcher import Watcher
    from dsh_lsp_stdio.lifecycle.pool import Pool


class StdioProvider:
    """Puts off importing the protocol until the first query, which keeps the start quick."""

    def __init__(self, launch: Launch, watchers: "dict[Path, Watcher]") -> None:
        self.launch = launch
        self._watchers = watchers

    @cached_property
    def pool(self) -> "Pool":
        from dsh_lsp_stdio.lifecycle.pool import Pool

        return Pool(self.launch, self._watchers)

    async def query(self, query: Query) -> Locations | Hover:
        return await self.pool.query(query)

    async def aclose(self) -> None:
        if "pool" in vars(self):
            await self.pool.aclose()


class StdioHost:
    """One for each mount, so that its servers share one watcher for each workspace."""

    def __init__(self) -> None:
        self._watchers: dict[Path, Watcher] = {}

    @hookimpl(trylast=True)
    def dsh_lsp_provider(self, server: Server) -> StdioProvider | None:
        return StdioProvider(prepare(server), self._watchers) if server.host == "stdio" else None
