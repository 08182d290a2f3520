"""What the servers of templates share. Each is told where to find a TypeScript, which it then runs."""

import asyncio
import os
import re
from pathlib import Path

from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp_stdio.servers.chains import above
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.typescript.layout import PROJECT_FILES
from dsh_lsp_stdio.servers.typescript.plugins import configs_with_plugins


class OnTypeScript(Profile):
    async def prepare(self) -> None:
        """It loads packages from beside the project's files, and TypeScript those that a `tsconfig.json` names."""
        await self.feed.take()
        files = await self.feed.files(lambda path: re.fullmatch(PROJECT_FILES, os.path.basename(path)))
        files += above(self.root, PROJECT_FILES)
        self._homes = list(dict.fromkeys([self.root, *(Path(path).parent for path in files), *self.root.parents]))
        if self.guard.trusted:
            return
        for packages in (each / "node_modules" for each in self._homes):
            if await self.guard.withholds(packages):
                raise self.guard.refusal(packages)
        configs = [path for path in files if not path.endswith("package.json")]
        for path in await asyncio.to_thread(configs_with_plugins, configs):
            raise self.guard.refusal(path, "names plugins")

    def home_of(self, file: str) -> Path | None:
        """The folder whose `node_modules` has a file: the project's, else one that holds the server."""
        program = Path(self.client.launch.program)
        homes = (*self._homes, *program.resolve().parents, program.parent)
        return next((each for each in homes if (each / "node_modules" / file).is_file()), None)

    def alters_project(self, change: DiskChange) -> bool:
        """It takes in a new or a deleted file only some time after it is told."""
        return super().alters_project(change) or (change.kind is not Kind.CHANGED and bool(self.edits([change])))
