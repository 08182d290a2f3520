"""oxlint, a linter. It gives only diagnostics, and stands beside the language's server."""

import asyncio
import os
import re
from contextlib import suppress
from typing import Any

from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.servers.chains import above, extended
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import ONLY_DIAGNOSTICS, FileTypes, Record, extensions

_OXLINT_FILES = r"\.oxlintrc\.jsonc?|oxlint\.config\.\w+"
_LOADING_SECONDS = 5
_SCRIPTS = extensions(
    typescript=".ts .mts .cts", typescriptreact=".tsx", javascript=".js .mjs .cjs", javascriptreact=".jsx"
)


class Oxlint(Profile):
    async def prepare(self) -> None:
        """It runs a configuration that is a script, the plugins that one names, and the project's tsgolint."""
        if self.guard.trusted:
            return
        await self.feed.take()
        own = await self.feed.files(lambda path: re.fullmatch(_OXLINT_FILES, os.path.basename(path)))
        own += above(self.root, _OXLINT_FILES)
        for path in (*own, *extended(own)):
            if ".json" not in os.path.basename(path) or re.search(r"jsPlugins|\\u", peek(path) or ""):
                raise self.guard.refusal(path, "is a script or names plugins")
        if await self.guard.withholds(programs := self.root / "node_modules" / ".bin"):
            raise self.guard.refusal(programs)

    def capabilities(self) -> dict[str, Any]:
        """It lets its diagnostics be pulled only by a client that can be told to pull again."""
        return {"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}}

    async def survey(self) -> None:
        self._has_loaded = False
        self.client.handlers["workspace/diagnostic/refresh"] = self._on_refresh

    async def load(self) -> None:
        """Until it has read its rules it finds nothing. Then it asks to be pulled again."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.client.connection.until(lambda: self._has_loaded), _LOADING_SECONDS)

    def _on_refresh(self, params: Any) -> None:
        self._has_loaded = True


RECORDS = [
    Record(
        "oxlint",
        rank=210,
        language=FileTypes("oxlint", _SCRIPTS),
        commands={"oxlint --lsp": "npm install -g oxlint"},
        options=ONLY_DIAGNOSTICS,
        configured_by={_OXLINT_FILES: ""},
        runs_on_node=True,
        project_files=rf"{_OXLINT_FILES}|\.(git|eslint)ignore",
        why_unchecked='See "ignorePatterns" in its settings',
        looks_across_files=False,
        profile=Oxlint,
    ),
]
