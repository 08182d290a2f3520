"""Taking a session's snapshots, and keeping them for a later daemon."""

import asyncio
import os
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from dsh_lsp.internal.repositories import repository_of
from dsh_tool_lsp.frontends.hooks.shelf import Shelf
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.states.earlier import earlier_state, snapshot_after, take_snapshot
from dsh_tool_lsp.states.snapshot import Snapshot

_SECONDS, _RENEWAL_SECONDS = 256, 600


class Snapshots:
    """A failure to keep the files is an `LspError`."""

    def __init__(self, workspace: Path, service: Service, shelf: Shelf) -> None:
        self.listed: frozenset[str] | None = None
        """The project's files at the latest one. None if that was another process's."""
        self._workspace, self._service, self._shelf = workspace, service, shelf
        self._renewed_at = 0.0

    async def whole(self) -> Snapshot:
        return await self._service.perform(lambda job: take_snapshot(job.files, job.index, job.budget), _SECONDS)

    def can_follow_from_the_latest(self, changed: Iterable[str]) -> bool:
        """Else files may have joined the project, or changed, unnoticed."""
        is_all_watched = self.listed is not None and repository_of(self._workspace) in (None, self._workspace)
        return is_all_watched and not any(os.path.basename(path) == ".gitignore" for path in changed)

    async def after(self, earlier: Snapshot, changed: Collection[str]) -> Snapshot:
        """Of the files that are gone, it leaves out those that git ignored."""
        listed = changed if self.listed is None else self.listed
        paths = [each for each in changed if _is_file(each) or each in earlier.files or each in listed]
        return await self._service.perform(
            lambda job: snapshot_after(job.files, job.index, job.budget, earlier, paths), _SECONDS
        )

    async def changed_since(self, snapshot: Snapshot) -> list[str]:
        """None can be found once the cache has lost its texts."""
        if not await asyncio.to_thread(snapshot.is_whole):
            return []
        earlier = await self._service.perform(lambda job: earlier_state(job.files, snapshot, job.terms), _SECONDS)
        return list(earlier.state.versions)

    async def renew(self, snapshots: Iterable[Snapshot]) -> None:
        """Their texts stay in the cache for as long as the session goes on."""
        if time.time() - self._renewed_at > _RENEWAL_SECONDS:
            for snapshot in snapshots:
                await asyncio.to_thread(snapshot.renew)
            self._renewed_at = time.time()

    def keep_only(self, snapshots: Iterable[Snapshot]) -> None:
        """It blocks."""
        wanted = {self._path_of(each.began): each for each in snapshots}
        with suppress(OSError), self._shelf.opened():  # only a later daemon needs them
            saved = set(self._shelf.folder.glob("*.json.gz"))
            for path in wanted.keys() - saved:
                wanted[path].save(path)
            for path in saved - wanted.keys():
                path.unlink()

    def kept(self, began: int) -> Snapshot | None:
        return Snapshot.saved_at(self._path_of(began))

    def _path_of(self, began: int) -> Path:
        return self._shelf.folder / f"{began}.json.gz"


def _is_file(path: str) -> bool:
    return os.path.isfile(path) or os.path.islink(path)
