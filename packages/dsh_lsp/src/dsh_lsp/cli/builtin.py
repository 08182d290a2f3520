"""The commands that the seam owns: `tools` and `--dump-config`."""

import json
from argparse import Namespace
from typing import Any

from dsh_lsp.commands import Command, config_from, mount_config
from dsh_lsp.kit.text import printable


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
