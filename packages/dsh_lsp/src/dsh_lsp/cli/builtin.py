"""The commands that the seam owns: `connect`, `hook`, `tools`, `trust`, `daemon`, `--dump-config` and `--schema`."""

import json
import logging
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from dsh_lsp.cli.connect import connect, connect_arguments, hook, hook_arguments
from dsh_lsp.cli.trust import trust, trust_arguments
from dsh_lsp.commands import Command, config_from, mount_config
from dsh_lsp.config.schema import whole_schema
from dsh_lsp.kit.text import printable

if TYPE_CHECKING:
    from dsh_lsp.daemon.address import Setup


class Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(f"{record.levelname.lower()}: {record.getMessage()}")


def setup_of(arguments: Namespace) -> "Setup":
    from dsh_lsp.daemon.address import setup_for

    return setup_for(arguments.workspace, arguments.config, arguments.project_config)


def _daemon_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("status", "stop"))
    parser.add_argument("--all", action="store_true", help="those of every workspace")


async def control_daemons(arguments: Namespace) -> int:
    from dsh_lsp.cli.daemons import control

    control(arguments)
    return 0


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


async def print_schema(arguments: Namespace) -> int:
    print(json.dumps(whole_schema(), indent=2))
    return 0


COMMANDS = {
    "connect": Command(
        "give an agent program the tool, and hooks that say what an edit broke", connect, connect_arguments
    ),
    "hook": Command("answer an agent program's event; `connect` sets this up", hook, hook_arguments),
    "daemon": Command("show or stop this workspace's background processes", control_daemons, _daemon_arguments),
    "tools": Command("list the mounted tools, one a line", list_tools),
    "trust": Command("show this project's lsp.json, accept it, and let the project's code run", trust, trust_arguments),
}
