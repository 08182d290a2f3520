"""Whether a process knows the files as they are: asked before a request, and checked against its answer."""

from dsh_lsp import Result
from dsh_lsp.disk import Disk, DiskChange
from dsh_lsp.kit.files import are_large
from dsh_lsp.kit.threads import sized
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.lifecycle.inputs import Inputs
from dsh_lsp_stdio.lifecycle.staleness import is_stale
from dsh_lsp_stdio.protocol.contents import files_in
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile

_MANY_FILES = 200


class Outdated(Exception):
    """After what has changed on disk, a new process is the surer way."""


class Freshness:
    def __init__(self, disk: Disk, profile: Profile) -> None:
        self._profile = profile
        self.inputs = Inputs(disk, profile)
        self._edited: set[str] = set()
        """The sources that have changed since the process began."""
        self._owed: list[DiskChange] = []

    def owe(self, changes: list[DiskChange]) -> None:
        """Have the server told of these with the next changes, though the disk has not seen them."""
        self._owed += changes

    async def changes(self) -> list[DiskChange]:
        """What the server must be told, or `Outdated`."""
        if self._profile.guard.is_outdated or await self.inputs.changed():
            raise Outdated
        taken = await self._profile.feed.take()
        on_disk = {change.path for change in taken}
        changes = self._under_every_name(taken + [each for each in self._owed if each.path not in on_disk])
        self._owed = []
        if self._profile.is_outdated(changes):
            raise Outdated
        self._edited.update(change.path for change in self._profile.edits(changes))
        return changes

    def check(self, exchange: Exchange) -> None:
        """Call once the server has been told."""
        if self._profile.spoiled:
            raise Outdated
        if self.inputs.unfollowed:
            folders = exchange.listed(self.inputs.unfollowed)
            exchange.warnings.append(
                f"{folders} is too large to follow, so a change there may not show until a restart"
            )

    def close(self) -> None:
        self.inputs.close()

    def _under_every_name(self, changes: list[DiskChange]) -> list[DiskChange]:
        """A server may know a file by its path through a symlinked folder."""
        links = self._profile.feed.linked_folders if changes else {}
        if any(change.path in links and not change.package for change in changes):
            raise Outdated
        return changes + [
            change._replace(path=link + change.path[len(target) :])
            for link, target in links.items()
            if "node_modules" not in link
            for change in changes
            if is_inside(change.path, target)
        ]

    async def was_behind(self, exchange: Exchange, result: Result, *, warm: bool) -> bool:
        """Check the files that an answer names against what the server was told.

        Return True if catching up will mend it, and raise `Outdated` if only a new process will.
        """
        files = {path for path in files_in(result) if not self._profile.is_own_copy(path)}
        differ = await sized(
            lambda: {path: self._profile.feed.differs(path) for path in files}, large=len(files) > _MANY_FILES
        )
        behind = self.inputs.behind(path for path, differs in differ.items() if differs is None)
        if not warm or exchange.late:
            return False
        if behind or self._profile.spoiled:
            raise Outdated
        if any(differ.values()):
            return True
        edited = files & self._edited if exchange.row.names and exchange.word else set()
        if await sized(lambda: is_stale(result, exchange.word, edited) if edited else False, large=are_large(edited)):
            raise Outdated
        return False
