"""Astro's server."""

from typing import Any

from dsh_lsp import Source
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions
from dsh_lsp_stdio.servers.typescript.layout import PROJECT_FILES, SOURCES
from dsh_lsp_stdio.servers.typescript.templates import OnTypeScript


class Astro(OnTypeScript):
    def initialization_options(self) -> dict[str, Any]:
        home = self.home_of("typescript/lib/typescript.js")
        return {"typescript": {"tsdk": str(home / "node_modules/typescript/lib")}} if home else {}

    def facts(self) -> dict[str, str]:
        return dict(self.initialization_options().get("typescript", {}))

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """It pushes in parts, and none is marked as the last. It answers a pull, though it does not offer one."""
        return await pulled(exchange)

    def with_an_error(self, source: Source) -> str | None:
        return f"{source.text}\n{{dshLspUndefinedName()}}\n"


RECORDS = [
    Record(
        "astro",
        rank=27,
        language=FileTypes("astro", extensions(astro=".astro")),
        commands={"astro-ls --stdio": "npm install -D @astrojs/language-server @astrojs/ts-plugin typescript@6"},
        cures={
            r"`typescript\.tsdk` init option": "it found no TypeScript 6 or older; run `npm install -D typescript@6`"
        },
        runs_on_node=True,
        sources=(".astro", ".vue", ".svelte", *SOURCES),
        project_files=rf"{PROJECT_FILES}|astro\.config\.\w+",
        package_folders=("node_modules",),
        why_unchecked="See `// @ts-nocheck` in the file",
        profile=Astro,
    )
]
