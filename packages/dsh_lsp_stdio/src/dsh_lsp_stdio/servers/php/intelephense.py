"""intelephense."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from dsh_lsp import Result
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.settings import without_keys
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions


class Intelephense(Profile):
    @classmethod
    def without_build_folders(cls, options: Options, *, is_export: bool) -> Options:
        options = super().without_build_folders(options, is_export=is_export)
        return evolve(options, initialization_options=without_keys(options.initialization_options, ["storagePath"]))

    async def survey(self) -> None:
        self._rounds, self._indexing = 0, False
        self.client.handlers |= {"indexingStarted": self._on_start, "indexingEnded": self._on_end}

    def capabilities(self) -> dict[str, Any]:
        """Offered work-done progress, it announces indexing only after a round trip. Otherwise it does so at once."""
        return {"window": {"workDoneProgress": False}}

    def initialization_options(self) -> dict[str, Any]:
        """Its stored index goes by modification times, and two sessions would share it."""
        return {"storagePath": self.scratch}

    def settings(self) -> dict[str, Any]:
        server = self.client.launch.server
        patterns = [
            "*.php",
            "*.phtml",
            *(f"*{each}" for each in server.extension_to_language),
            *server.filename_to_language,
        ]
        files = {"maxSize": 16 << 20, "associations": list(dict.fromkeys(patterns))}  # it skips a file over 1 MB
        return {"intelephense": {"files": files, "telemetry": {"enabled": False}}}

    async def load(self) -> None:
        """Until indexing has ended, it answers from an empty index."""
        await self.client.connection.until(lambda: self._rounds and not self._indexing)

    async def update(self, changes: Sequence[DiskChange]) -> None:
        """It indexes for an event half a second later, or never. A file that is opened it reads at once."""
        edits = self.edits(changes)
        self.client.send_events(change for change in edits if change.kind is Kind.DELETED)
        for change in edits:
            if change.kind is not Kind.DELETED:
                with self.client.opened(change.path, "php"):
                    await self.client.barrier("textDocument/documentSymbol", {"textDocument": identifier(change.path)})

    async def answer(self, exchange: Exchange) -> Result:
        if self._indexing:
            await exchange.wait(self.load(), "indexing")
        return await exchange.ask()

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """Its pushes name no version, and the empty one for an earlier closing may come after later answers.

        So the file is closed, and opened again once that closing has had its push. One that it excludes has none.
        """
        client, later = self.client, str(self.root / f"dsh_lsp_probe{exchange.version}.php")
        with client.documents.set_aside(exchange.path), client.published.of(later) as pushes:
            client.touch(later, "php")
            await exchange.wait(client.connection.until(lambda: pushes), "checking")
        if exchange.pushes or exchange.late:
            exchange.pushes.clear()
            return await super().diagnostics(exchange)
        name = exchange.listed([exchange.path])
        exchange.warnings.append(f'{client.launch.label} does not check {name}. See "files.exclude" in its settings')
        return None

    def _on_start(self, params: Any) -> None:
        self._indexing = True

    def _on_end(self, params: Any) -> None:
        self._rounds, self._indexing = self._rounds + 1, False


RECORDS = [
    Record(
        "intelephense",
        rank=70,
        language=FileTypes("php", extensions(php=".php .phtml")),
        commands={"intelephense --stdio": "npm install -g intelephense"},
        introduction=r"Initialising intelephense",
        version_within=r"(?i)(intelephense [\d.]+)",
        pulls_settings=True,
        pushes=True,
        pushes_in_order=True,
        sources=(".php", ".phtml"),
        project_files=r"composer\.(json|lock)|intelephense\.config\.json",
        checks_at_once=32,
        profile=Intelephense,
    )
]
