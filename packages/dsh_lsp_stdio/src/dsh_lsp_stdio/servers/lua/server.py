"""lua-language-server."""

from collections.abc import Sequence
from typing import Any

from dsh_lsp import Position, Result
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.model.requests import Describe
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, position_params
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions


class Lua(Profile):
    def arguments(self) -> Sequence[str]:
        """With `--preview`, a request for diagnostics is answered once they are pushed."""
        return "--preview", f"--logpath={self.scratch}"

    async def survey(self) -> None:
        self.client.published.keeps = True

    def settings(self) -> dict[str, Any]:
        """By default it skips all past 5,000 files or 500 kB, and checks the whole workspace after each change."""
        workspace = {"maxPreload": 1_000_000, "preloadFileSize": 16_384, "checkThirdParty": "Disable"}
        return {"Lua": {"workspace": workspace, "diagnostics": {"workspaceDelay": -1, "workspaceEvent": "None"}}}

    async def load(self) -> None:
        """A definition waits for the workspace. A hover would answer that it is loading."""
        await self.client.barrier(
            "textDocument/definition", position_params(str(self.root / "dsh_lsp_probe.lua"), Position(0, 0))
        )

    def alters_project(self, change: DiskChange) -> bool:
        """It takes no file events, and forgets a new file when that is closed."""
        return super().alters_project(change) or (change.kind is not Kind.CHANGED and bool(self.edits([change])))

    async def update(self, changes: Sequence[DiskChange]) -> None:
        """Its own watcher may have read a file half written, and that text replaces ours unless the file is open."""
        for change in self.edits(changes):
            # Opening an ignored file would add it to the workspace. Only for such a file is this answer null.
            params = {"textDocument": identifier(change.path)}
            if await self.client.round_trip("textDocument/documentColor", params) is not None:
                with self.client.opened(change.path, "lua"):
                    self.client.documents.hold(change.path)

    async def answer(self, exchange: Exchange) -> Result:
        if isinstance(exchange.request, Describe):  # it loads anew by itself, as when its settings arrive late
            await exchange.wait(self.load(), "loading")
        return await exchange.ask()

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """It pushes only what has changed, and has done so by the time that it answers this."""
        await exchange.send("textDocument/diagnostic", {"textDocument": identifier(exchange.path)})
        return self.client.published.standing.get(exchange.path, [])


RECORDS = [
    Record(
        "lua-language-server",
        rank=80,
        language=FileTypes("lua", extensions(lua=".lua")),
        commands={"lua-language-server": "conda install -c conda-forge lua-language-server"},
        introduction=r"^sumneko\.lua",
        pulls_settings=True,
        pushes=True,
        sources=(".lua",),
        project_files=r"\.luarc\.jsonc?|\.git(ignore|modules)",
        why_unchecked='See "diagnostics" and "workspace.ignoreDir" in .luarc.json',
        checks_on_demand=True,
        profile=Lua,
    )
]
