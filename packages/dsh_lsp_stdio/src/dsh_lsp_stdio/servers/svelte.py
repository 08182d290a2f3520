"""svelte-language-server."""

import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from dsh_lsp import Result, Source
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import Language, Record, extensions
from dsh_lsp_stdio.servers.typescript_layout import PROJECT_FILES, SOURCES

_SINCE_VERSION_5 = re.compile(r"\{(#snippet|@render|@attach)\b")


class Svelte(Profile):
    def initialization_options(self) -> dict[str, Any]:
        """Unless it is trusted, it runs neither the project's svelte.config.js nor its compiler."""
        return {"isTrusted": self.client.launch.server.trusted}

    async def answer(self, exchange: Exchange) -> Result:
        if _SINCE_VERSION_5.search(exchange.request.source.text) and not self._has_compiler(exchange.path):
            cure = "run `npm install`" if self.client.launch.server.trusted else "run `dsh-lsp trust`"
            exchange.warnings.append(f"without the project's own svelte, the server cannot read this syntax; {cure}")
        return await super().answer(exchange)

    async def answer_for_workspace(self, exchange: Exchange) -> Result:
        return await super().answer(exchange)

    def _has_compiler(self, path: str) -> bool:
        installed = any((folder / "node_modules/svelte").is_dir() for folder in Path(path).parents)
        return installed and self.client.launch.server.trusted

    def can_be_shown(self, path: str) -> bool:
        return path.endswith(SOURCES) and self.client.language_of(path) is None

    def opened(self, source: Source, *, keep: bool = False) -> AbstractContextManager[int]:
        """A script is not opened. Its text is replaced until the next event for its file."""
        if not self.can_be_shown(str(source.path)):
            return super().opened(source, keep=keep)
        replacement = {"uri": source.path.as_uri(), "changes": [{"text": source.text}]}
        self.client.connection.notify("$/onDidChangeTsOrJsFile", replacement)
        return nullcontext(0)


RECORDS = [
    Record(
        "svelte",
        rank=26,
        language=Language("svelte", extensions(svelte=".svelte")),
        commands={"svelteserver --stdio": "npm install -g svelte-language-server typescript-svelte-plugin"},
        aliases=("svelte-language-server",),
        runs_on_node=True,
        sources=(".svelte", *SOURCES),
        project_files=rf"{PROJECT_FILES}|svelte\.config\.\w+",
        package_folders=("node_modules",),
        planted_error="{#if}",
        heeds_open_texts=True,
        profile=Svelte,
    )
]
