"""bash-language-server."""

from typing import Any

from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions


class Bash(Profile):
    """Its own search stops at 500 files or ten seconds, and skips hidden folders and names with no extension.

    It keeps what it has once been shown and watches nothing, so it is shown every file instead.
    """

    def settings(self) -> dict[str, Any]:
        return {"bashIde": {"backgroundAnalysisMaxFiles": 0, "includeAllWorkspaceSymbols": True}}

    async def load(self) -> None:
        await self.probe(".sh", "shellscript")  # until it has its settings, it drops all but the last document
        for number, path in enumerate(sorted(await self.feed.project_files(self.client.launch.label, self.is_source))):
            self.client.touch(path, "shellscript")
            if number % 50 == 0:
                await self.client.barrier("$/barrier")
        await self.client.barrier("$/barrier")


RECORDS = [
    Record(
        "bash-language-server",
        rank=100,
        language=FileTypes("shell", extensions(shellscript=".sh .bash")),
        commands={"bash-language-server start": "npm install -g bash-language-server"},
        runs_on_node=True,
        pulls_settings=True,
        pushes=True,
        project_files=r"\.?shellcheckrc",
        planted_error="fi",
        why_unchecked="The checks are shellcheck's; see that it is on PATH, and that it runs on this file",
        looks_across_files=False,
        checks_at_once=8,
        profile=Bash,
    )
]
