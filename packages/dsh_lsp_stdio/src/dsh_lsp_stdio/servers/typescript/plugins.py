"""The code that tsserver loads: TypeScript itself, and the plugins by which it reads components."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.entry.guard import Guard
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.servers.chains import extended

VUE_PLUGIN, SVELTE_PLUGIN, ASTRO_PLUGIN = "@vue/typescript-plugin", "typescript-svelte-plugin", "@astrojs/ts-plugin"
PLUGINS_BY_EXTENSION = {".svelte": SVELTE_PLUGIN, ".astro": ASTRO_PLUGIN}
_BROUGHT_BY = {VUE_PLUGIN: "@vue/language-server"}
# Where typescript-language-server looks for the project's own, in the workspace and above it.
_OWN_TYPESCRIPT = ("node_modules", ".vscode/pnpify", ".yarn/sdks", ".pnpm/sdks")
_ESCAPE = re.compile(r"\\u\{?([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})|\\\r?\n|\\")


def find_plugin(name: str, launch: Launch, projects: Iterable[Path], *, trusted: bool) -> str | None:
    """The folder from which it can be required: the project's own if that is trusted, else beside the server."""
    for home in [*(projects if trusted else ()), *_homes_of(launch)]:
        if trusted or not home.is_relative_to(launch.server.workspace):
            for folder in _module_folders(home, name):
                if (folder / name / "package.json").is_file():
                    return str(folder.parent)
    return None


def configs_with_plugins(configs: Iterable[str]) -> dict[str, str]:
    """The text of each that may name a plugin, with those that they extend. A key may be written with escapes."""
    configs = list(configs)
    texts = {path: _ESCAPE.sub(_unescaped, peek(path) or "") for path in {*configs, *extended(configs)}}
    return {path: text for path, text in texts.items() if "plugins" in text}


async def harmless_typescript(launch: Launch, root: Path, guard: Guard, *, has_plugins: bool) -> str | None:
    """The tsserver to name in a project that is not trusted; None if the wrapper's own choice runs nothing of it.

    tsserver loads a `tsconfig.json`'s plugins from beside itself, so with one of those the project's copy is not used.
    """
    copies = (folder / name / "typescript" for folder in (root, *root.parents) for name in _OWN_TYPESCRIPT)
    own = list(filter(os.path.isdir, copies))
    if not own or not (has_plugins or await guard.withholds(*own, *(copy.parent for copy in own))):
        return None
    for home in _homes_of(launch):
        copy = home / "node_modules" / "typescript"
        tsserver, loads_plugins = copy / "lib" / "tsserver.js", has_plugins and copy in own
        if tsserver.is_file() and not loads_plugins and not await guard.withholds(copy, copy.parent):
            return str(tsserver)
    raise guard.refusal(own[0], "is the only TypeScript here (`npm install -g typescript@6` gives another)")


def _unescaped(match: re.Match[str]) -> str:
    digits = match[1] or match[2]
    return chr(int(digits, 16)) if digits else ""


def _homes_of(launch: Launch) -> list[Path]:
    program = Path(launch.program)
    return [*program.resolve().parents, program.parent]


def _module_folders(home: Path, name: str) -> Iterator[Path]:
    yield home / "node_modules"
    if name in _BROUGHT_BY:  # npm puts a global package's dependencies inside it, and pnpm beside its real folder
        bringer = Path(os.path.realpath(home / "node_modules" / _BROUGHT_BY[name]))
        yield from (bringer / "node_modules", *bringer.parents[1:2])
