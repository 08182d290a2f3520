"""One call on its way: what an operation is given, and the notes and warnings that it gathers."""

import os
import re
import time
from collections.abc import Callable
from pathlib import Path

from dsh_lsp import Lsp, Source
from dsh_lsp.model.requests import R, Request
from dsh_tool_lsp.arguments import Arguments
from dsh_tool_lsp.options import Options
from dsh_tool_lsp.render.places import Namer

_ESCAPE = re.compile(r"\\(?:[nr]|x[0-9a-f]{2}|u[0-9a-f]{4})")


class Job:
    def __init__(
        self,
        lsp: Lsp,
        options: Options,
        arguments: Arguments,
        root: Path,
        base: Path,
        report: Callable[[str], None] | None,
    ) -> None:
        self.lsp, self.options, self.arguments, self.root, self.base = lsp, options, arguments, root, base
        self.report = report
        self.namer = Namer(root, base)
        self.notes: list[str] = []
        self.warnings: list[str] = []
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
