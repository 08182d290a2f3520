"""svelte-language-server."""

from typing import Any

from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import Language, Record, extensions
from dsh_lsp_stdio.servers.typescript_layout import PROJECT_FILES, SOURCES


class Svelte(Profile):
    def initialization_options(self) -> dict[str, Any]:
        """Unless it is trusted, it runs neither the project's svelte.config.js nor its compiler."""
        return {"isTrusted": self.client.launch.server.trusted}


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
