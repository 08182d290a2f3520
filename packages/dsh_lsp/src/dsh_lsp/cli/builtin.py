"""The commands that the seam owns: `tools`, `trust`, `daemon`, `--dump-config` and `--schema`."""

import json
import logging
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from dsh_lsp.commands import Command, config_from, mount_config, project_file, read_config_file, user_file
from dsh_lsp.config.schema import schema
from dsh_lsp.config.trust import digest_of, record_trust, requires_trust
from dsh_lsp.internal.programs import command_line
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.workspace import find_workspace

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
    print(json.dumps(schema(), indent=2))
    return 0


async def trust(arguments: Namespace) -> int:
    """What is shown is all of each entry, as written, since any key may name a program."""
    path = project_file(find_workspace(arguments.workspace))
    digest, document = digest_of(path), read_config_file(path)
    if digest is None or digest != digest_of(path):
        raise LspError(ErrorCode.CONFIG_INVALID, f"{path} changed while it was read; run trust again")
    servers = (document or {}).get("servers")
    for name, entry in servers.items() if isinstance(servers, dict) else ():
        rest = dict(entry) if isinstance(entry, dict) else {}
        words = rest.pop("args") if isinstance(rest.get("args"), list) else []
        print(printable(f'server "{name}" runs: {command_line(list(map(str, [rest.pop("command", ""), *words])))}'))
        for key, value in rest.items():
            print(printable(f"  {key}: {json.dumps(value)}"))
    record_trust(path, digest)
    if document is None:
        print(printable(f"There is no {path}. Until there is, init may run this project's own programs."))
    else:
        print(printable(f"Trusted {path} as it is now. After a change it needs this command again."))
    if not requires_trust(user_file()):
        print(printable(f'This counts only once {user_file()} has "requireTrust": true.'))
    return 0


COMMANDS = {
    "daemon": Command("show or stop this workspace's background processes", control_daemons, _daemon_arguments),
    "tools": Command("list the mounted tools, one a line", list_tools),
    "trust": Command("show the programs that this project's lsp.json names, and accept it", trust),
}
