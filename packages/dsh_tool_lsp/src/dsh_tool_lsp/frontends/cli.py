"""`dsh-lsp definition`, `references`, `implementation` and `hover`."""

import json
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path

from dsh_lsp import ErrorCode, LspError, Operation, mount
from dsh_lsp.commands import Command
from dsh_lsp.kit.progress import status_line
from dsh_lsp.runtime.router import NO_SERVER
from dsh_tool_lsp.frontends.tool import LspTool

# A printed location may be pasted with its last colon. A symbol may hold colons, as in Cart::total.
_TARGET = re.compile(r"(.+):([0-9]+):(?:([0-9]+):?|([^0-9:].*))", re.DOTALL)


def _target(text: str) -> dict[str, str | None]:
    match = _TARGET.fullmatch(text)
    if not match:
        raise ArgumentTypeError(f'write FILE:LINE:COLUMN or FILE:LINE:SYMBOL, not "{text}"')
    return dict(zip(("file_path", "line", "character", "symbol"), match.groups(), strict=True))


def _add_arguments(operation: Operation, parser: ArgumentParser) -> None:
    parser.add_argument("target", type=_target, metavar="FILE:LINE:COLUMN|FILE:LINE:SYMBOL", help="counted from 1")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.set_defaults(offset=None, mentions=None)
    if operation is not Operation.HOVER:
        parser.add_argument("--offset", type=int, metavar="N", help="skip N locations")
    if operation is Operation.REFERENCES:
        parser.add_argument("--mentions", action="store_true", help="also list unlinked text matches")


async def _run(operation: Operation, arguments: Namespace) -> int:
    request = {"operation": operation, "offset": arguments.offset, "mentions": arguments.mentions}
    async with mount(arguments.workspace, config=arguments.config, project_config=arguments.project_config) as lsp:
        try:
            tool = next((tool for tool in lsp.tools if isinstance(tool, LspTool)), None)
            if tool is None:
                raise LspError(ErrorCode.UNAVAILABLE, NO_SERVER)
            base = Path.cwd() if Path.cwd().is_relative_to(lsp.workspace) else None
            with status_line() as report:
                answer = await tool.pipeline.answer(request | arguments.target, base=base, report=report)
        except LspError as error:
            print(error, file=sys.stderr)
            if arguments.json:
                print(json.dumps({"error": {"code": error.code, "message": error.message}}, indent=2))
            return 1
        # Flushed now, so that the answer does not wait for the servers to stop.
        print(json.dumps(answer.json(), indent=2) if arguments.json else answer.text(), flush=True)
    return 0


def _command(operation: Operation, summary: str) -> Command:
    return Command(summary, partial(_run, operation), partial(_add_arguments, operation))


DEFINITION = _command(Operation.DEFINITION, "show where a symbol is defined")
REFERENCES = _command(Operation.REFERENCES, "list the uses of a symbol, with its declaration")
IMPLEMENTATION = _command(Operation.IMPLEMENTATION, "list what implements an interface or a method")
HOVER = _command(Operation.HOVER, "show a symbol's type and documentation")
