"""The changes on disk that a checker may see, each with the times between which it was made."""

import asyncio
import time

from dsh_lsp import Lsp
from dsh_lsp.disk import DiskChange, Kind
from dsh_tool_lsp.frontends.hooks.journal import FileWrite
from dsh_tool_lsp.states.earlier import is_read_by_no_checker


class Noticing:
    def __init__(self, lsp: Lsp) -> None:
        self.writes: list[FileWrite] = []
        """Whoever has dealt with some removes them."""
        self.version = 0
        """It grows with each change."""
        self.noticed_at = time.time_ns()
        self._lsp, self._feed = lsp, lsp.disk.subscribe(lsp.workspace)
        self._turn = asyncio.Lock()
        self._unweighed: list[tuple[DiskChange, FileWrite]] = []

    def close(self) -> None:
        self._feed.close()

    async def listed(self) -> frozenset[str]:
        return await self._feed.project_files()

    async def notice(self) -> None:
        """An event and the check both do. Neither may pass a change that the other holds, or lose it if cancelled."""
        async with self._turn:
            since, began = self.noticed_at, time.time_ns()
            changes = await self._feed.take()
            self.noticed_at, until = began, time.time_ns()
            self._unweighed += ((each, FileWrite(each.path, since, until)) for each in changes)
            listed = await self.listed() if self._unweighed else frozenset[str]()
            self.add([write for change, write in self._unweighed if self._matters(change, listed)])
            self._unweighed.clear()

    def add(self, writes: list[FileWrite]) -> None:
        self.writes += writes
        self.version += bool(writes)

    def _matters(self, change: DiskChange, listed: frozenset[str]) -> bool:
        if change.package or self._lsp.server_for(change.path):
            return True
        is_known = change.path in listed or change.kind is Kind.DELETED or change.path in self._feed.linked_folders
        return is_known and not is_read_by_no_checker(change.path)
