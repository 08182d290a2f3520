"""`dsh-lsp trust`."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from dsh_lsp.config.file import read_config_file
from dsh_lsp.config.merge import user_file
from dsh_lsp.config.trust import requires_trust
from dsh_lsp.internal.paths import real_path
from dsh_lsp.internal.programs import command_line
from dsh_lsp.internal.trust import (
    parts_of,
    remove_folder,
    remove_project,
    trust_folder,
    trust_project,
    trusted_folder_above,
)
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.text import printable
from dsh_lsp.kit.workspace import find_workspace, project_file


def trust_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--under", metavar="DIR", help="trust every project below this folder, whatever it holds")
    parser.add_argument("--remove", action="store_true", help="take back the trust in this project, or in that folder")


async def trust(arguments: Namespace) -> int:
    if arguments.under is not None:
        lines = _for_folder(arguments.under, remove=arguments.remove)
    elif arguments.remove:
        lines = _take_back(find_workspace(arguments.workspace))
    else:
        lines = _accept(find_workspace(arguments.workspace))
    if not requires_trust(user_file()):
        lines.append(f'{user_file()} has "requireTrust": false, so every project is trusted.')
    print("\n".join(map(printable, lines)))
    return 0


def _for_folder(name: str, *, remove: bool) -> list[str]:
    folder = Path(real_path(os.path.expanduser(name)))
    if remove:
        done = "No longer trusting" if remove_folder(folder) else "There was no record for"
        return [f"{done} every project below {folder}.", *_still_trusted(folder)]
    if not name or not folder.is_dir():
        raise LspError(ErrorCode.INVALID_ARGUMENT, f'--under takes a folder, and "{name}" is none')
    trust_folder(folder)
    return [f"Trusted every project below {folder}, also those that are put there later."]


def _take_back(workspace: Path) -> list[str]:
    done = "No longer trusting" if remove_project(workspace) else "There was no record for"
    return [f"{done} {workspace}.", *_still_trusted(workspace)]


def _still_trusted(folder: Path) -> list[str]:
    if above := trusted_folder_above(folder):
        cure = command_line(["dsh-lsp", "trust", "--remove", "--under", str(above)])
        return [f"It is still trusted, since it lies below {above}; `{cure}` takes that back."]
    return []


def _accept(workspace: Path) -> list[str]:
    path = project_file(workspace)
    document = read_config_file(path) or {}
    trust_project(workspace, parts_of(document))
    lines = [*_shown(document), f"Trusted {workspace}: servers may run its build scripts, plugins and programs."]
    if document:
        lines.append(f"Accepted {path} as it is now. An entry that changes needs this command again.")
    return lines


def _shown(document: dict[str, Any]) -> list[str]:
    """All of each entry, as written, since any key may name a program."""
    lines, servers = [], document.get("servers")
    for name, entry in servers.items() if isinstance(servers, dict) else ():
        rest = dict(entry) if isinstance(entry, dict) else {}
        words = rest.pop("args") if isinstance(rest.get("args"), list) else []
        lines.append(f'server "{name}" runs: {command_line(list(map(str, [rest.pop("command", ""), *words])))}')
        lines += (f"  {key}: {json.dumps(value)}" for key, value in rest.items())
    if document.get("tool"):
        lines.append(f"tool: {json.dumps(document['tool'])}")
    return lines
