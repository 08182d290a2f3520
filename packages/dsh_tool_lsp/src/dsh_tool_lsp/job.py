"""One call on its way: what an operation is given, and the notes and warnings that it gathers."""

import os
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from dsh_lsp import ErrorCode, Lsp, LspError, Server, Source
from dsh_lsp.disk import Feed
from dsh_lsp.kit.text import counted
from dsh_lsp.model.requests import DocumentSymbols, R, Request
from dsh_tool_lsp.arguments import Arguments
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.listing import Listing
from dsh_tool_lsp.render.places import Namer, Place
from dsh_tool_lsp.syntax.classes import Class
from dsh_tool_lsp.syntax.tree import Trees
from dsh_tool_lsp.within import matcher

_ESCAPE = re.compile(r"\\(?:[nr]|x[0-9a-f]{2}|u[0-9a-f]{4})")


class Memory:
    """What lasts from call to call. None of it can go stale."""

    def __init__(self) -> None:
        self.trees = Trees()
        self.classes: dict[str, tuple[object, list[Class]]] = {}
        self.dependencies: set[str] = set()
        """The files outside the workspace that a server has named."""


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
        self._dependencies = memory.dependencies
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
        real = os.path.realpath(self.root / path) if self._dependencies else None
        try:
            workspace = None if self.root == self.lsp.workspace else self.root
            return self.lsp.read(path, workspace=workspace, outside=real in self._dependencies)
        except LspError as error:
            if error.code is not ErrorCode.SOURCE_REJECTED or "outside the workspace" not in error.message:
                raise
            rule = "tool.followDependencies" + (
                " allows only" if self.options.follow_dependencies else " in lsp.json allows"
            )
            raise LspError(error.code, f"{error.message}; {rule} the files that an answer has named") from None

    def server_of(self, source: Source) -> Server:
        server = self.lsp.server_for(source.path)
        assert server  # else it could not have been read
        return server

    def can_derive(self, source: Source, error: LspError) -> bool:
        """Whether what a server lacks can be made up from other operations. A host with only four gives too little."""
        return error.code is ErrorCode.UNSUPPORTED_OPERATION and self.lsp.offers(
            self.server_of(source), DocumentSymbols
        )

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

    def listing(self, places: Sequence[Place], possible: Sequence[Place] = (), empty: str = "No results.") -> Listing:
        if self.arguments.within:
            total, places = len(places), [place for place in places if self.wants(place.file.path or place.file.name)]
            if left_out := total - len(places):
                self.notes.append(f"within leaves out {counted(left_out, 'location')}")
                empty = "No results."
        return Listing(places, possible, empty)
