"""The Dart SDK's language server."""

from collections.abc import Sequence
from typing import Any

from dsh_lsp.disk import Change
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import Language, Record, extensions
from dsh_lsp_stdio.wire.connection import ResponseError

_ANALYSED = "dart/workspace/analysis/complete"


class Dart(Profile):
    """It takes no file events and its own watcher is late, so changed files are opened and closed."""

    async def survey(self) -> None:
        self.client.published.keeps = True

    async def load(self) -> None:
        await self.client.barrier(_ANALYSED)

    async def update(self, changes: Sequence[Change]) -> None:
        await super().update(changes)
        await self.load()

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        try:
            return await self.standing_diagnostics(exchange, _ANALYSED)
        except ResponseError:  # an older SDK
            return await super().diagnostics(exchange)


RECORDS = [
    Record(
        "dart",
        rank=90,
        language=Language("dart", extensions(dart=".dart")),
        commands={"dart language-server": "conda install -c conda-forge dart-sdk (or: brew install dart-sdk)"},
        introduction=r"^Dart SDK LSP",
        cures={r"PathNotFoundException.*\bversion\b": "write the SDK's version number into the file named above"},
        environment={"DASH__SUPPRESS_ANALYTICS": "true"},
        pulls_settings=True,
        sources=(".dart",),
        project_files=r"pubspec\.yaml|analysis_options\.yaml|package_config\.json",
        profile=Dart,
    )
]
