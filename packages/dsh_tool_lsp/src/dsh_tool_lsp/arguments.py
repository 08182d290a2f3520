"""Arguments as models really send them, checked and made exact."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.uris import path_of
from dsh_tool_lsp.table import MAX_DEPTH, OPERATIONS, Operation

_MAX_NUMBER = 2**31 - 1  # LSP's limit for a line or a column
_TAKES = {
    "file_path": "a path: relative to the workspace, absolute, or a file:// URI",
    "line": "a whole number from 1",
    "character": "a whole number from 1",
    "symbol": "a name, as written on that line or as declared",
    "offset": "a whole number from 0",
    "mentions": "true or false",
    "within": "a folder or a glob",
    "exclude": "folders or globs",
    "depth": f"a whole number from 1 to {MAX_DEPTH}",
    "since": "a commit, a branch or a tag",
}


class Arguments(NamedTuple):
    """`line` and `character` count from 1. What an operation needs is there, and what it does not take is empty."""

    operation: Operation
    file_path: str
    line: int | None
    character: int | None
    symbol: str | None
    offset: int
    mentions: bool
    within: str | None
    exclude: tuple[str, ...]
    depth: int
    since: str | None
    file_paths: tuple[str, ...]
    """For `diagnostics`, in place of `file_path`."""


def invalid(message: str) -> LspError:
    return LspError(ErrorCode.INVALID_ARGUMENT, message)


def parse_arguments(arguments: object, operations: Sequence[str]) -> Arguments:
    if not isinstance(arguments, Mapping):
        raise invalid(f"the arguments must be an object with operation, {', '.join(_TAKES)}")
    given = {name: value for name, value in arguments.items() if value is not None}
    for name in given:
        if name != "operation" and name not in _TAKES:
            raise invalid(f"there is no argument {_shown(name)}; the arguments are operation, {', '.join(_TAKES)}")
    if "operation" not in given:
        raise invalid(f"operation is missing; it takes one of {', '.join(operations)}")
    if given["operation"] not in operations:
        raise invalid(f"operation takes one of {', '.join(operations)}, not {_shown(given['operation'])}")
    operation = OPERATIONS[given["operation"]]
    if _flag("mentions", given.get("mentions", False)) and "mentions" not in operation.arguments:
        raise invalid(f"mentions goes with findReferences, not with {operation.name}")
    # Some models fill in every argument, so one that the operation has no use for is passed over.
    given = {name: value for name, value in given.items() if name in (*operation.arguments, "offset")}
    if "line" not in given and given.get("symbol") and given.get("file_path") == "":
        del given["file_path"]
    several = given.pop("file_path", "") if "since" in operation.arguments else ""
    parsed = Arguments(
        operation=operation,
        file_path=_path(given["file_path"]) if "file_path" in given else "",
        line=_number("line", given["line"], 1) if "line" in given else None,
        character=_number("character", given["character"], 1) if "character" in given else None,
        symbol=_text("symbol", given.get("symbol", "")),
        offset=_number("offset", given.get("offset", 0), 0),
        mentions=_flag("mentions", given.get("mentions", False)),
        within=_text("within", given.get("within", "")),
        exclude=_texts("exclude", given.get("exclude", ())),
        depth=_number("depth", given.get("depth", 1), 1, MAX_DEPTH),
        since=_text("since", given.get("since", "")),
        file_paths=tuple(_path(each) for each in (several if isinstance(several, list) else [several]) if each != ""),
    )
    _check_needs(parsed)
    return parsed


def _check_needs(parsed: Arguments) -> None:
    if "since" in parsed.operation.arguments:
        if parsed.since and parsed.file_paths:
            raise invalid("since goes without a file; to narrow what a change has brought, use within")
        return
    by_name = parsed.symbol and parsed.line is None and parsed.character is None
    takes = parsed.operation.arguments
    for name in () if by_name else ("file_path", "line") if "file_path" in takes else ("symbol",):
        if name in takes and not getattr(parsed, name):
            other = "; or give symbol alone, to ask by name" * ("line" in takes)
            raise invalid(f"{name} is missing; it takes {_TAKES[name]}{other}")
    if parsed.line and parsed.character is None and parsed.symbol is None:
        raise invalid(f"give symbol ({_TAKES['symbol']}) or character ({_TAKES['character']})")


def _shown(value: Any) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=repr)[:80]
    except (ValueError, TypeError, RecursionError):
        return f"this {type(value).__name__}"


def _wrong(name: str, value: Any) -> LspError:
    return invalid(f"{name} takes {_TAKES[name]}, not {_shown(value)}")


def _number(name: str, value: Any, minimum: int, maximum: int = _MAX_NUMBER) -> int:
    digits = isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,10}\s*", value)
    number = int(value) if digits or (isinstance(value, float) and value.is_integer()) else value
    if type(number) is not int or not minimum <= number <= maximum:
        raise _wrong(name, value)
    return number


def _flag(name: str, value: Any) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    raise _wrong(name, value)


def _path(value: Any) -> str:
    path = path_of(value) if isinstance(value, str) and re.match(r"file:/|\w\w+://", value, re.I) else value
    if not isinstance(path, str) or not path.strip() or "\0" in path:
        raise _wrong("file_path", value)
    return path


def _text(name: str, value: Any) -> str | None:
    if not isinstance(value, str) or (name != "symbol" and "\0" in value):
        raise _wrong(name, value)
    return value.strip() or None


def _texts(name: str, value: Any) -> tuple[str, ...]:
    """One text stands for a list of one."""
    values = value if isinstance(value, list | tuple) else [value]
    return tuple(filter(None, (_text(name, each) for each in values)))
