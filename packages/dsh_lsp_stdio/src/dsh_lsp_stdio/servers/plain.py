"""The entries that a project may give with no trust: a server that we know, as the user has installed it."""

import os

from dsh_lsp import Server
from dsh_lsp.internal.variables import scrubbed
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.entry.launch import find_program
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.servers.catalogue import record_for, records


def what_needs_trust(server: Server, options: Options) -> str | None:
    """The cause quotes nothing of the entry, since that may be a variable's value."""
    settings = {
        "env": options.env,
        "initializationOptions": options.initialization_options,
        "configuration": options.configuration,
    }
    for key, value in settings.items():
        if value:
            return f'it sets "{key}"'
    name = os.path.basename(options.command)
    lines = {tuple(line.split()): each for each in records() for line in (*each.commands, *each.other_commands)}
    if name not in {words[0] for words in lines}:
        return "its command is no server that dsh-lsp knows"
    if (name, *options.args) not in lines:
        return "its arguments are not the usual ones"
    is_named = options.profile in (None, *(each.name for each in records()))
    if not is_named or record_for(options).profile is not lines[name, *options.args].profile:
        return "it names another server's profile"
    program = find_program(name, server.workspace, scrubbed(os.environ))
    if options.command not in (name, program):
        return "its command is not the one on PATH"
    if program and any(is_inside(path, str(server.workspace)) for path in (program, os.path.realpath(program))):
        return "its program lies in the project"
    return None
