"""The plugins by which tsserver reads components."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from dsh_lsp_stdio.entry.launch import Launch

VUE_PLUGIN, SVELTE_PLUGIN = "@vue/typescript-plugin", "typescript-svelte-plugin"
_BROUGHT_BY = {VUE_PLUGIN: "@vue/language-server"}


def find_plugin(name: str, launch: Launch, projects: Iterable[Path]) -> str | None:
    """The folder from which it can be required: the project's own if that is trusted, else beside the server."""
    program = Path(launch.program)
    homes = [*(projects if launch.server.trusted else ()), *program.resolve().parents, program.parent]
    for home in homes:
        if launch.server.trusted or not home.is_relative_to(launch.server.workspace):
            for folder in _module_folders(home, name):
                if (folder / name / "package.json").is_file():
                    return str(folder.parent)
    return None


def _module_folders(home: Path, name: str) -> Iterator[Path]:
    yield home / "node_modules"
    if name in _BROUGHT_BY:  # npm puts a global package's dependencies inside it, and pnpm beside its real folder
        bringer = Path(os.path.realpath(home / "node_modules" / _BROUGHT_BY[name]))
        yield from (bringer / "node_modules", *bringer.parents[1:2])
