"""`dsh-lsp mcp`. The SDK takes a second to import, so nothing here imports it until the command runs."""

import sys
from argparse import Namespace
from contextlib import aclosing
from importlib.util import find_spec

from dsh_lsp import LspError
from dsh_lsp.commands import Command
from dsh_tool_lsp.frontends.mcp_projects import Projects
from dsh_tool_lsp.frontends.mcp_streams import protocol_streams


async def _run(arguments: Namespace) -> int:
    if find_spec("mcp") is None:
        print("dsh-lsp mcp needs the MCP SDK; install dsh-tool-lsp with its extra [mcp]", file=sys.stderr)
        return 2
    # The streams are taken first, so that not even a plugin's import can print into the protocol.
    async with protocol_streams() as messages:
        try:
            projects = Projects(arguments)
            await projects.start()
        except LspError as error:
            print(error, file=sys.stderr, flush=True)
            await messages.refuse_start(str(error))
            return 2
        async with aclosing(projects):
            from dsh_tool_lsp.frontends.mcp_server import serve

            await serve(projects, messages)
    return 0


COMMAND = Command("serve the tool over MCP on standard input and output", _run)
