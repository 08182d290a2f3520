"""One call on its way: what an operation is given, and the notes and warnings that it gathers."""

import os
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from dsh_lsp import Lsp, Source
from dsh_lsp.disk import Feed
from dsh_lsp.kit.text import counted
from dsh_lsp.model.requests import R, Request
from dsh_tool_lsp.arguments import Arguments
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Namer, Place
from dsh_tool_lsp.syntax.classes import Class
from dsh_tool_lsp.syntax.tree import Trees
from dsh_tool_lsp.within import matcher

_ESCAPE = re.compile(r"\\(?:[nr]|x[0-9a-f]{2}|u[0-9a-f]{4})")


class Memory:
    """What lasts from call to call. Neither part can go stale."""

    def __init__(self) -> None:
        self.trees = Trees()
        self.classes: dict[str, tuple[object, list[Class]]] = {}


class Job:
    def __init__(
        self,
        lsp: Lsp,
        options: Options,
        memory: Memory,
        arguments: Arguments,
        root: Path,
        base: Path,
        report: Callable[[str], None] | None,
    ) -> None:
        self.lsp, self.options, self.arguments, self.root, self.base = lsp, options, arguments, root, base
        self.trees, self.classes = memory.trees, memory.classes
        self.report = report
        self.namer = Namer(root, base)
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.feeds: dict[Path, Feed] = {}
        self.wants: Callable[[str], bool] = matcher(arguments.within, base) if arguments.within else bool
        """Whether a file is within what the call asks for."""
        self._deadline = time.monotonic() + options.timeout_ms / 1000

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def read(self, name: str) -> Source:
        """Read a file by the name that the caller gave."""
        if _ESCAPE.search(name) and not os.path.lexists(self.base / name):  # as it was printed, passed back
            name = _ESCAPE.sub(lambda match: match[0].encode().decode("unicode_escape"), name)
        path = name if self.base == self.root else os.path.join(os.path.relpath(self.base, self.root), name)
        return self.lsp.read(path, workspace=None if self.root == self.lsp.workspace else self.root)

    async def ask(self, request: Request[R]) -> R:
        """Ask, and take over the result's notes and warnings."""
        result = await self.lsp.ask(request, timeout=round(self.seconds_left, 2), report=self.report)
        self.notes += result.notes
        self.warnings += result.warnings
        return result

    async def feed(self, workspace: Path) -> Feed:
        """The workspace's files as they are now. The service closes it."""
        if workspace not in self.feeds:
            self.feeds[workspace] = self.lsp.disk.subscribe(workspace)
            await self.feeds[workspace].take()
        return self.feeds[workspace]

    def listing(self, places: Sequence[Place], possible: Sequence[Place] = ()) -> Listing:
        if self.arguments.within:
            total, places = len(places), [place for place in places if self.wants(place.file.path or place.file.name)]
            if left_out := total - len(places):
                self.notes.append(f"within leaves out {counted(left_out, 'location')}")
        return Listing(places, possible)
