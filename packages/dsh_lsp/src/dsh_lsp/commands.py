"""What a command of `dsh-lsp` is, and the two that the seam owns."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

from dsh_lsp.config.merge import Config, load_config
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp.runtime.mount import mount_config


class Command(NamedTuple):
    """An entry point of the group `dsh_lsp_commands`.

    `run` returns the exit status. An `LspError` that escapes it counts as a failed start.
    """

    summary: str
    run: Callable[[Namespace], Awaitable[int]]
    add_arguments: Callable[[ArgumentParser], object] | None = None


def config_from(arguments: Namespace) -> Config:
    """The configuration that the common options select."""
    return load_config(find_workspace(arguments.workspace), arguments.config, arguments.project_config)


async def list_tools(arguments: Namespace) -> int:
    async with mount_config(config_from(arguments)) as mounted:
        for tool in mounted.lsp.tools:
            print(printable(f"{tool.name}  {tool.description.partition('. ')[0]}"))
    return 0


async def dump_config(arguments: Namespace) -> int:
    config = config_from(arguments)
    async with mount_config(config) as mounted:
        dump = {
            "workspace": str(config.workspace),
            "files": [str(path) for path in config.files],
            "plugins": [{"id": name} for name in mounted.plugins],
            "servers": _masked(config.entries),
        }
    print(json.dumps(dump, indent=2))
    return 0


def _masked(entries: dict[str, Any]) -> dict[str, Any]:
    def mask(env: Any) -> Any:
        return dict.fromkeys(env, "***") if isinstance(env, dict) else "***"

    return {name: entry | ({"env": mask(entry["env"])} if "env" in entry else {}) for name, entry in entries.items()}


TOOLS = Command("list the mounted tools, one a line", list_tools)
