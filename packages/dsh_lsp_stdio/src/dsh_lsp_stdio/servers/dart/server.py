"""The Dart SDK's language server."""

import re
from collections.abc import Sequence
from typing import Any

from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions
from dsh_lsp_stdio.wire.toolchain import output_of


class Dart(Profile):
    """It takes no file events and its own watcher is late, so changed files are opened and closed."""

    async def prepare(self) -> None:
        """`analysis_options.yaml` may name plugins, which it would run. An older SDK cannot be told not to."""
        self._arguments: list[str] = []
        if self.guard.trusted:
            return
        command = [self.client.launch.program, "language-server", "--no-plugins", "--help"]
        if await output_of(command, self.root, self.variables):
            self._arguments = ["--no-plugins"]
            return
        await self.feed.take()
        if with_plugins := await self.feed.files(_names_plugins):
            raise self.guard.refusal(with_plugins[0], "names plugins")

    def arguments(self) -> Sequence[str]:
        return self._arguments

    async def survey(self) -> None:
        self.client.published.keeps = True  # it pushes only what has changed
        self.client.progress.begins_within = 15

    def is_outdated(self, changes: Sequence[DiskChange]) -> bool:
        """git removes a file and makes it anew, and the server's watcher may be between the two.

        `dart/reanalyze` would mend that, but it answers before the files are analyzed again.
        """
        edits = self.edits(changes)
        return len(edits) > 1 or any(change.kind is Kind.DELETED for change in edits) or super().is_outdated(changes)

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """It has announced its analysis by the time that it has a file's symbols, and ends that after the last push."""
        await exchange.send("textDocument/documentSymbol", {"textDocument": identifier(exchange.path)})
        if not await exchange.wait(self.client.until_idle(), "analysing"):
            return None
        return self.client.published.standing.get(exchange.path, [])


def _names_plugins(path: str) -> bool:
    return path.endswith(".yaml") and bool(re.search(r"(?m)^\s*plugins\s*:", peek(path) or ""))


RECORDS = [
    Record(
        "dart",
        rank=90,
        language=FileTypes("dart", extensions(dart=".dart")),
        commands={"dart language-server": "conda install -c conda-forge dart-sdk (or: brew install dart-sdk)"},
        introduction=r"^Dart SDK LSP",
        cures={r"PathNotFoundException.*\bversion\b": "write the SDK's version number into the file named above"},
        environment={"DASH__SUPPRESS_ANALYTICS": "true"},
        pulls_settings=True,
        sources=(".dart",),
        project_files=r"pubspec\.yaml|analysis_options\.yaml|package_config\.json",
        why_unchecked='See "exclude" in analysis_options.yaml',
        checks_on_demand=True,
        profile=Dart,
    )
]
