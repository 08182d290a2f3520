"""A command for each operation."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from types import SimpleNamespace

from dsh_lsp.commands import Asked, Printed, query_command
from dsh_tool_lsp.call import Call
from dsh_tool_lsp.options import read_options
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.table import OPERATIONS, Operation

# A printed location may be pasted with its last colon. A symbol may hold colons, as in Cart::total.
_AT_LINE = re.compile(
    r"(?P<file_path>.+):(?P<line>[0-9]+):(?:(?P<character>[0-9]+):?|(?P<symbol>[^0-9:].*))", re.DOTALL
)
_BY_NAME = re.compile(r"(?:(?P<file_path>.*[^:]):)?(?P<symbol>[^0-9:/](?:[^:/]|::)*)", re.DOTALL)


def _target(text: str) -> dict[str, str | None]:
    match = _AT_LINE.fullmatch(text) or _BY_NAME.fullmatch(text)
    if not match or (match.re is _BY_NAME and os.path.isfile(text) and "." in text):
        raise ArgumentTypeError(f'write FILE:LINE:COLUMN or FILE:LINE:SYMBOL, or FILE:SYMBOL or SYMBOL, not "{text}"')
    return match.groupdict()


def _add_arguments(operation: Operation, parser: ArgumentParser) -> None:
    if "line" in operation.arguments:
        forms = "FILE:LINE:COLUMN or FILE:LINE:SYMBOL, counted from 1; or a declared name, as SYMBOL or FILE:SYMBOL"
        parser.add_argument("target", type=_target, metavar="AT", help=forms)
    else:
        name = operation.arguments[0]
        parser.add_argument("target", type=lambda text: {name: text}, metavar="NAME" if name == "symbol" else "FILE")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.set_defaults(offset=None, mentions=None, within=None)
    if "offset" in operation.arguments:
        parser.add_argument("--offset", type=int, metavar="N", help="skip N locations")
        parser.add_argument("--within", metavar="FOLDER|GLOB", help="list only the locations there")
    if "mentions" in operation.arguments:
        parser.add_argument("--mentions", action="store_true", help="also list unlinked text matches")


async def _answer(operation: Operation, asked: Asked) -> Printed:
    arguments, config = asked.arguments, asked.config
    given = {name: getattr(arguments, name) for name in ("offset", "mentions", "within")}
    if Service not in asked.kept:
        asked.kept[Service] = Service(asked.lsp, read_options(config.tool if config.servers else {}, warn=False))
    call = Call({"operation": operation.name, **given, **arguments.target}, base=asked.folder)
    answer = await asked.kept[Service].answer(call, asked.report)
    err = f"{answer.text}\n" * answer.is_error
    out = f"{json.dumps(answer.data, indent=2)}\n" if arguments.json else "" if err else f"{answer.text}\n"
    return Printed(out, err, int(answer.is_error))


COMMANDS = SimpleNamespace(
    **{
        name: query_command(row.summary, partial(_answer, row), partial(_add_arguments, row))
        for name, row in OPERATIONS.items()
    }
)
"""By operation. The distribution's entry points give each its command's name."""
