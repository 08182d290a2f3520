"""From a server's entry to the program, arguments and environment that start it."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import ErrorCode, LspError, Server
from dsh_lsp.internal.programs import path_entries, program_in
from dsh_lsp.internal.variables import scrubbed
from dsh_lsp.kit.options import ENTRY_KEYS, keys_of, parse_options, place_of, warn_of_unknown_keys
from dsh_lsp_stdio.entry.options import CheckerOptions, Options
from dsh_lsp_stdio.wire.batch_files import batch_file_fault


class Launch(NamedTuple):
    server: Server
    options: Options
    program: str
    environment: dict[str, str]

    @property
    def label(self) -> str:
        return f'server "{self.server.name}"'

    def with_options(self, options: Options) -> "Launch":
        """A variable that they no longer set is not passed on at all."""
        dropped = self.options.env.keys() - options.env.keys()
        environment = {name: value for name, value in self.environment.items() if name not in dropped}
        return self._replace(options=options, environment=environment)


def read_options(server: Server) -> Options:
    if server.is_checker:
        warn_of_unknown_keys(server.options, keys_of(CheckerOptions) + ENTRY_KEYS, place_of(server))
        return parse_options(CheckerOptions, server.options, place_of(server)).as_a_server_s()
    warn_of_unknown_keys(server.options, keys_of(Options) + ENTRY_KEYS, place_of(server))
    return parse_options(Options, server.options, place_of(server))


def prepare(server: Server, options: Options) -> Launch:
    """Find an entry's program, or raise what fails the start."""
    environment = scrubbed(os.environ) | options.env
    program = find_program(options.command, server.workspace, environment)
    if program is None:
        cause = _why_not_found(options.command, server.workspace, environment)
        raise LspError(ErrorCode.EXECUTABLE_NOT_FOUND, f'{place_of(server)}: "command": {cause}')
    if fault := batch_file_fault([program, *options.args]):
        raise LspError(ErrorCode.CONFIG_INVALID, f"{place_of(server)}: {fault}")
    return Launch(server, options, program, environment)


def find_program(command: str, workspace: Path, environment: Mapping[str, str]) -> str | None:
    """A relative path, and a relative entry of PATH, start at the workspace."""
    folder, name = os.path.split(os.path.expanduser(command))
    folders = [folder] if folder else path_entries(environment)
    return program_in((os.path.join(workspace, entry) for entry in folders), name)


def _why_not_found(command: str, workspace: Path, environment: Mapping[str, str]) -> str:
    path = os.path.join(workspace, os.path.expanduser(command))
    first, *rest = command.split()
    if os.path.dirname(command) and os.path.exists(path):
        return f"{path} is {'a folder' if os.path.isdir(path) else 'not executable'}"
    if rest and (rest[-1].startswith("-") or find_program(first, workspace, environment)):
        split = f'"command": {json.dumps(first)}, "args": {json.dumps(rest)}'
        return f'"{command}" holds arguments, and no shell splits it; write {split}'
    if "${" in command:
        return f'"{command}" names a variable that is not set; set it, or write ${{NAME:-fallback}}'
    if os.path.dirname(command):
        return f'"{command}" does not exist (looked for {os.path.normpath(path)})'
    return f'"{command}" is not on PATH; install it, give its path, or set "enabled": false'
