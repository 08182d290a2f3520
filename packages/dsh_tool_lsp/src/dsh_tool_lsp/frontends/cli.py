"""A command for each operation."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from types import SimpleNamespace
from typing import Any

from dsh_lsp.commands import Asked, Printed, query_command
from dsh_tool_lsp.call import Call
from dsh_tool_lsp.options import read_options
from dsh_tool_lsp.service import Service
from dsh_tool_lsp.table import MAX_DEPTH, OPERATIONS, Operation

# A printed location may be pasted with its last colon. A symbol may hold colons, as in Cart::total.
_AT_LINE = re.compile(
    r"(?P<file_path>.+):(?P<line>[0-9]+):(?:(?P<character>[0-9]+):?|(?P<symbol>[^0-9:].*))", re.DOTALL
)
_BY_NAME = re.compile(r"(?:(?P<file_path>.*[^:]):)?(?P<symbol>[^0-9:/](?:[^:/]|::)*)", re.DOTALL)

_FLAGS: dict[str, dict[str, Any]] = {
    "offset": {"type": int, "metavar": "N", "help": "skip the first N, for the next page"},
    "within": {"metavar": "FOLDER|GLOB", "help": "list only the locations there"},
    "exclude": {"action": "append", "metavar": "FOLDER|GLOB", "help": "leave out the locations there; may be repeated"},
    "depth": {"type": int, "metavar": "N", "help": f"follow calls for N levels, at most {MAX_DEPTH}"},
    "since": {"metavar": "REV", "help": "compare with this commit, and not with HEAD"},
    "mentions": {"action": "store_true", "help": "also list unlinked text matches"},
}


def _target(text: str) -> dict[str, str | None]:
    match = _AT_LINE.fullmatch(text) or _BY_NAME.fullmatch(text)
    if not match or (match.re is _BY_NAME and os.path.isfile(text) and "." in text):
        raise ArgumentTypeError(f'write FILE:LINE:COLUMN or FILE:LINE:SYMBOL, or FILE:SYMBOL or SYMBOL, not "{text}"')
    return match.groupdict()


def _add_arguments(operation: Operation, parser: ArgumentParser) -> None:
    if "line" in operation.arguments:
        forms = "FILE:LINE:COLUMN or FILE:LINE:SYMBOL, counted from 1; or a declared name, as SYMBOL or FILE:SYMBOL"
        parser.add_argument("target", type=_target, metavar="AT", help=forms)
    elif "since" in operation.arguments:
        parser.add_argument("files", nargs="*", metavar="FILE|FOLDER|GLOB", help="with none, what your changes broke")
    else:
        name = operation.arguments[0]
        parser.add_argument("target", type=lambda text: {name: text}, metavar="NAME" if name == "symbol" else "FILE")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    for flag in operation.arguments:
        if flag in _FLAGS:
            parser.add_argument(f"--{flag}", **_FLAGS[flag])


async def _answer(operation: Operation, asked: Asked) -> Printed:
    arguments, config = asked.arguments, asked.config
    given = {name: getattr(arguments, name) for name in operation.arguments if name in _FLAGS}
    given |= {"file_path": arguments.files} if "since" in operation.arguments else arguments.target
    if Service not in asked.kept:
        asked.kept[Service] = Service(asked.lsp, read_options(config.tool if config.servers else {}, warn=False))
    call = Call(
        {"operation": operation.name, **given},
        base=asked.folder,
        of_command_line=True,
        wants_data=arguments.json,
    )
    answer = await asked.kept[Service].answer(call, asked.report)
    text, data = f"{answer.text}\n", f"{json.dumps(answer.data, indent=2)}\n" if arguments.json else ""
    return Printed(data, text, 1) if answer.is_error else Printed(data or text)


COMMANDS = SimpleNamespace(
    **{
        name: query_command(row.summary, partial(_answer, row), partial(_add_arguments, row))
        for name, row in OPERATIONS.items()
    }
)
"""By operation. The distribution's entry points give each its command's name."""
