"""A command for each operation."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from types import SimpleNamespace
from typing import Any

from dsh_lsp.commands import Asked, Printed, query_command
from dsh_lsp.internal.paths import real_path
from dsh_lsp.kit.text import printable
from dsh_tool_lsp.asking.arguments import AT_LINE, BY_NAME
from dsh_tool_lsp.asking.call import Answer, ToolCall
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.asking.table import KINDS, MAX_DEPTH, OPERATIONS, OperationRow
from dsh_tool_lsp.code.languages.catalogue import language_for
from dsh_tool_lsp.frontends.tool import LspTool
from dsh_tool_lsp.service import Service

_FLAGS: dict[str, dict[str, Any]] = {
    "offset": {"type": int, "metavar": "N", "help": "skip the first N, for the next page"},
    "within": {"action": "append", "metavar": "FOLDER|GLOB", "help": "list only the locations there; may be repeated"},
    "exclude": {"action": "append", "metavar": "FOLDER|GLOB", "help": "leave out the locations there; may be repeated"},
    "depth": {"type": int, "metavar": "N", "help": f"follow calls for N levels, at most {MAX_DEPTH}"},
    "since": {"metavar": "REV", "help": "compare with this commit, and not with HEAD"},
    "mentions": {"action": "store_true", "help": "also take the matches in comments and documents"},
    "writes": {"action": "store_true", "help": "list only the uses that may write a field or a variable"},
    "possible": {"action": "store_true", "help": "also take what is only possible"},
    "kind": {
        "action": "append",
        "metavar": "KIND",
        "help": f"list only this kind: {', '.join(KINDS)}; may be repeated",
    },
    "to": {"metavar": "AT", "help": "give the shortest chains of calls that lead to this function"},
    "via": {"metavar": "AT", "help": "with --to: a function that the chains must pass"},
}
_OF_A_PATCH: dict[str, dict[str, Any]] = {
    "new_name": {"metavar": "NEW"},
    "to": {"metavar": "DESTINATION", "help": "a file, which may be new, or a folder"},
    "parameters": {
        "nargs": "*",
        "metavar": "PARAMETER",
        "help": "all of them in their new order: an old one by its name, a new one as the language writes it",
    },
}
"""These follow AT, with no flag."""


def _target(operation: OperationRow, text: str) -> dict[str, str | None]:
    if match := AT_LINE.fullmatch(text):
        return match.groupdict()
    is_a_file = os.path.isfile(text) and ("." in text or "/" in text)
    if operation.name == "planMove" and (os.path.isdir(text) or (":" not in text and language_for(text, None).name)):
        return {"file_path": text}
    if is_a_file or ("/" in text and language_for(text, None).name):
        if operation.needs != "symbol":
            return {"file_path": text}
    elif match := BY_NAME.fullmatch(text):
        is_a_library = operation.knows_libraries and re.fullmatch(r"[a-z]+", match["file_path"] or "")
        return {"symbol": text} if is_a_library and not os.path.exists(match["file_path"]) else match.groupdict()
    elif operation.knows_libraries and not re.search(r":\d|\A[\d./:]", text):
        return {"symbol": text}  # as net/http.Get
    raise ArgumentTypeError(f'write FILE:LINE:COLUMN or FILE:LINE:SYMBOL, or FILE:SYMBOL or SYMBOL, not "{text}"')


def _add_arguments(operation: OperationRow, parser: ArgumentParser) -> None:
    if "line" in operation.arguments:
        forms = "FILE:LINE:COLUMN or FILE:LINE:SYMBOL, counted from 1; or a declared name, as SYMBOL or FILE:SYMBOL"
        forms += "" if operation.needs == "symbol" else "; or a FILE"
        count: int | str = "+" if operation.takes_several else "?" if operation.needs == "nothing" else 1
        parser.add_argument("targets", type=partial(_target, operation), nargs=count, metavar="AT", help=forms)
    elif operation.takes_paths:
        parser.add_argument("files", nargs="*", metavar="FILE|FOLDER|GLOB")
    else:
        first = operation.arguments[0]
        metavar = "NAME" if first == "symbol" else "FILE|FOLDER|LIBRARY"
        parser.add_argument("targets", type=lambda text: {first: text}, metavar=metavar)
    if "since" in operation.arguments and operation.takes_paths:
        meaning = "end with 3 if errors are listed, or 4 if the check is incomplete"
        parser.add_argument("--exit-code", action="store_true", help=meaning)
    if operation.gives_a_patch:
        parser.add_argument("--patch", action="store_true", help="print only the diff, for a pipe")
    elif "patch" in operation.arguments:
        parser.add_argument("--patch", action="store_true", help="print a diff that deletes all that is listed")
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    for name in operation.arguments:
        if operation.gives_a_patch and name in _OF_A_PATCH:
            parser.add_argument(name, **_OF_A_PATCH[name])
        elif name == "values":
            meaning = "what the calls that exist give to a new parameter; may be repeated"
            parser.add_argument("--value", dest=name, action="append", metavar="NAME=EXPRESSION", help=meaning)
        elif name in _FLAGS:
            parser.add_argument(f"--{name}", **_FLAGS[name])


async def _answer(operation: OperationRow, asked: Asked) -> Printed:
    arguments = asked.arguments
    targets = {"file_path": arguments.files} if operation.takes_paths else arguments.targets or {}
    if "also" in operation.arguments:
        targets = targets[0] | {"also": list(map(_written, targets[1:]))}
    if isinstance(targets, list) and len(targets) > 1:
        return _together(targets, [await _ask(operation, asked, each) for each in targets], as_json=arguments.json)
    answer = await _ask(operation, asked, targets[0] if isinstance(targets, list) else targets)
    text, data = f"{answer.text}\n", f"{json.dumps(answer.data, indent=2)}\n" if arguments.json else ""
    if answer.is_error:
        return Printed(data, text, 1)
    if getattr(arguments, "patch", False) and not data:
        return _only_the_patch(answer, asked, has_command=operation.gives_a_patch)
    return Printed(data or text, status=_status_of_check(answer.data) if getattr(arguments, "exit_code", False) else 0)


async def _ask(operation: OperationRow, asked: Asked, target: dict[str, Any]) -> Answer:
    given = {name: value for name, value in vars(asked.arguments).items() if name in operation.arguments}
    if Service not in asked.kept:
        mounted = [tool.service for tool in asked.lsp.tools if isinstance(tool, LspTool)]
        asked.kept[Service] = mounted[0] if mounted else Service(asked.lsp, Options())
    call = ToolCall(
        {"operation": operation.name, **given, **target},
        base=asked.folder,
        of_command_line=True,
        keeps_servers=asked.in_daemon,
        wants_data=asked.arguments.json,
    )
    service: Service = asked.kept[Service]
    return await service.answer(call, asked.report)


def _written(target: dict[str, Any]) -> str:
    return ":".join(filter(None, target.values()))


def _together(targets: list[dict[str, Any]], answers: list[Answer], *, as_json: bool) -> Printed:
    """One that fails does not cost the others."""
    errors = "".join(f"{each.text}\n" for each in answers if each.is_error)
    if as_json:
        return Printed(f"{json.dumps([each.data for each in answers], indent=2)}\n", errors, int(bool(errors)))
    headings = (printable(f"note: about {_written(each)}") for each in targets)
    texts = (f"{heading}\n{each.text}\n" for heading, each in zip(headings, answers, strict=True) if not each.is_error)
    return Printed("".join(texts), errors, int(bool(errors)))


def _only_the_patch(answer: Answer, asked: Asked, *, has_command: bool) -> Printed:
    """The rest goes to standard error, so that a pipe still shows what was proved."""
    if "patch" not in answer.data:
        return Printed("", f"{answer.text}\n")
    patch, remarks = answer.data["patch"], answer.text.split("\n")
    if has_command:
        del remarks[1]
    if real_path(asked.folder) != answer.data["folder"]:
        remarks.append(
            printable(f"warning: apply it in {answer.data['folder']}, as git skips what lies above its folder")
        )
    if answer.data["needs_command"]:
        spoilt = "a pipe into `git apply` would not keep the permissions or the exact bytes of each file"
        remarks.append(printable(f"warning: {spoilt}; this does: {answer.data['command']}"))
    if asked.to_terminal:
        patch = "\n".join(printable(line.removesuffix("\r")) for line in patch.split("\n"))
    return Printed(patch, "".join(f"{line}\n" for line in remarks))


def _status_of_check(data: dict[str, Any]) -> int:
    if data["errors"]:
        return 3
    return 4 if data["warnings"] else 0


COMMANDS = SimpleNamespace(
    **{
        name: query_command(row.summary, partial(_answer, row), partial(_add_arguments, row))
        for name, row in OPERATIONS.items()
    }
)
"""By operation. The distribution's entry points give each its command's name."""
