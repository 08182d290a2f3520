"""svelte-language-server."""

import re
from pathlib import Path
from typing import Any

from dsh_lsp import Result
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions
from dsh_lsp_stdio.servers.typescript.layout import PROJECT_FILES, SOURCES

_SINCE_VERSION_5 = re.compile(r"\{(#snippet|@render|@attach)\b")


class Svelte(Profile):
    def initialization_options(self) -> dict[str, Any]:
        """Unless it is trusted, it runs neither the project's svelte.config.js nor its compiler."""
        return {"isTrusted": self.guard.trusted}

    async def answer(self, exchange: Exchange) -> Result:
        if _SINCE_VERSION_5.search(exchange.request.source.text) and not self._has_compiler(exchange.path):
            cure = "run `npm install`" if self.guard.trusted else "run `dsh-lsp trust`"
            exchange.warnings.append(f"without the project's own svelte, the server cannot read this syntax; {cure}")
        return await super().answer(exchange)

    async def answer_for_workspace(self, exchange: Exchange) -> Result:
        return await super().answer(exchange)

    def _has_compiler(self, path: str) -> bool:
        """Whether it uses the project's. Its built-in one is Svelte 4."""
        installed = any((folder / "node_modules/svelte").is_dir() for folder in Path(path).parents)
        return installed and self.guard.trusted


RECORDS = [
    Record(
        "svelte",
        rank=26,
        language=FileTypes("svelte", extensions(svelte=".svelte")),
        commands={"svelteserver --stdio": "npm install -g svelte-language-server typescript-svelte-plugin"},
        aliases=("svelte-language-server",),
        runs_on_node=True,
        sources=(".svelte", *SOURCES),
        project_files=rf"{PROJECT_FILES}|svelte\.config\.\w+",
        package_folders=("node_modules",),
        planted_error="{#if}",
        profile=Svelte,
    )
]
