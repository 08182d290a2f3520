"""Arguments as models really send them, checked and made exact."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from dsh_lsp import ErrorCode, LspError
from dsh_lsp.kit.uris import path_of
from dsh_tool_lsp.asking.table import KINDS, MAX_DEPTH, OPERATIONS, OperationRow

_MAX_NUMBER = 2**31 - 1  # LSP's limit for a line or a column
_OF_CLIENTS = ("wait_for_previous",)
_IN_MANY_WORDS = ("to", "via")
_TAKES = {
    "file_path": "a path: relative to the workspace, absolute, or a file:// URI",
    "line": "a whole number from 1",
    "character": "a whole number from 1",
    "symbol": "a name, as written on that line or as declared",
    "offset": "a whole number from 0",
    "mentions": "true or false",
    "writes": "true or false",
    "within": "folders or globs",
    "exclude": "folders or globs",
    "depth": f"a whole number from 1 to {MAX_DEPTH}",
    "since": "a commit, a branch or a tag",
    "new_name": "the bare name that the symbol is to have",
    "possible": "true or false",
    "kind": f"one or more of {', '.join(KINDS)}",
    "to": "a declared name, or FILE:LINE:SYMBOL; for planMove, a path",
    "via": "a declared name, or FILE:LINE:SYMBOL",
    "parameters": "the list of parameters in their new order, an old one by its name and a new one as it is written",
    "values": "a list of texts, each NAME=EXPRESSION",
    "also": "a list of declared names, or of FILE:LINE:SYMBOL",
    "patch": "true or false",
}
# A printed location may be pasted with its last colon. A symbol may hold colons, as in Cart::total.
AT_LINE = re.compile(r"(?P<file_path>.+):(?P<line>[0-9]+):(?:(?P<character>[0-9]+):?|(?P<symbol>[^0-9:].*))", re.DOTALL)
BY_NAME = re.compile(r"(?:(?P<file_path>.*[^:]):)?(?P<symbol>[^0-9:/](?:[^:/]|::)*)", re.DOTALL)


class Arguments(NamedTuple):
    """`line` and `character` count from 1. What an operation needs is there, and what it does not take is empty."""

    operation: OperationRow
    file_path: str
    line: int | None
    character: int | None
    symbol: str | None
    offset: int
    mentions: bool
    writes: bool
    within: tuple[str, ...]
    exclude: tuple[str, ...]
    depth: int
    since: str | None
    file_paths: tuple[str, ...]
    """For an operation that takes several, in place of `file_path`."""
    new_name: str
    possible: bool
    to: str
    via: str
    kind: tuple[str, ...]
    parameters: tuple[str, ...]
    values: tuple[str, ...]
    also: tuple[str, ...]
    """Further symbols, each as `about` takes it."""
    patch: bool

    def about(self, written: str) -> "Arguments":
        """The same call for another symbol: a declared name, FILE:SYMBOL or FILE:LINE:SYMBOL."""
        at = AT_LINE.fullmatch(written)
        if at is None:
            if (named := BY_NAME.fullmatch(written)) and named["file_path"]:
                path = _path(named["file_path"])
                return self._replace(file_path=path, line=None, character=None, symbol=named["symbol"])
            return self._replace(file_path="", line=None, character=None, symbol=written)
        character = _number("character", at["character"], 1) if at["character"] else None
        line = _number("line", at["line"], 1)
        return self._replace(file_path=_path(at["file_path"]), line=line, character=character, symbol=at["symbol"])

    @property
    def is_about_a_file(self) -> bool:
        return bool(self.file_path) and self.line is None and self.character is None and not self.symbol


def invalid(message: str) -> LspError:
    return LspError(ErrorCode.INVALID_ARGUMENT, message)


def parse_arguments(arguments: object, operations: Sequence[str]) -> Arguments:
    if not isinstance(arguments, Mapping):
        raise invalid(f"the arguments must be an object with operation, {', '.join(_TAKES)}")
    given = {name: value for name, value in arguments.items() if value is not None and name not in _OF_CLIENTS}
    for name in given:
        if name != "operation" and name not in _TAKES:
            raise invalid(f"there is no argument {_shown(name)}; the arguments are operation, {', '.join(_TAKES)}")
    if "operation" not in given:
        raise invalid(f"operation is missing; it takes one of {', '.join(operations)}")
    if given["operation"] not in operations:
        raise invalid(f"operation takes one of {', '.join(operations)}, not {_shown(given['operation'])}")
    operation = OPERATIONS[given["operation"]]
    if _flag("mentions", given.get("mentions", False)) and "mentions" not in operation.arguments:
        raise invalid(f"mentions goes with findReferences and planRename, not with {operation.name}")
    # Some models fill in every argument, so one that the operation has no use for is passed over.
    given = {name: value for name, value in given.items() if name in (*operation.arguments, "offset")}
    if "line" not in given and (given.get("symbol") or operation.needs == "nothing") and given.get("file_path") == "":
        del given["file_path"]
    several = _unpacked(given.pop("file_path", "")) if operation.takes_paths else ""
    parsed = Arguments(
        operation=operation,
        file_path=_path(given["file_path"]) if "file_path" in given else "",
        line=_number("line", given["line"], 1) if "line" in given else None,
        character=_number("character", given["character"], 1) if "character" in given else None,
        symbol=_text("symbol", given.get("symbol", "")),
        offset=_number("offset", given.get("offset", 0), 0),
        mentions=_flag("mentions", given.get("mentions", False)),
        writes=_flag("writes", given.get("writes", False)),
        within=_texts("within", given.get("within", ())),
        exclude=_texts("exclude", given.get("exclude", ())),
        depth=_number("depth", given.get("depth", 1), 1, MAX_DEPTH),
        since=_text("since", given.get("since", "")),
        file_paths=tuple(_path(each) for each in (several if isinstance(several, list) else [several]) if each != ""),
        new_name=_text("new_name", given.get("new_name", "")) or "",
        possible=_flag("possible", given.get("possible", False)),
        to=_text("to", given.get("to", "")) or "",
        via=_text("via", given.get("via", "")) or "",
        kind=_kinds(given.get("kind", ())),
        parameters=_texts("parameters", given.get("parameters", ())),
        values=_values(given.get("values", ())),
        also=_texts("also", given.get("also", ())),
        patch=_flag("patch", given.get("patch", False)),
    )
    if "parameters" in operation.arguments and "parameters" not in given:  # an empty list drops them all
        raise invalid(f"parameters is missing; it takes {_TAKES['parameters']}")
    _check_needs(parsed)
    return parsed


def foreign_names(arguments: Mapping[str, Any]) -> list[str]:
    """Those that are none of ours, and no misspelling of one."""
    from difflib import get_close_matches  # few calls have any

    ours = [name.replace("_", "") for name in ("operation", *_TAKES) if name not in _IN_MANY_WORDS]

    def is_like_ours(name: str) -> bool:
        plain = re.sub(r"[\W_]", "", name.lower())
        return bool(get_close_matches(plain, ours, cutoff=0.7)) or any(plain in each or each in plain for each in ours)

    unknown = (name for name in arguments if name not in ("operation", *_TAKES, *_OF_CLIENTS))
    return [name for name in unknown if not is_like_ours(name)]


def _check_needs(parsed: Arguments) -> None:
    if parsed.operation.takes_paths:
        if parsed.since and parsed.file_paths:
            raise invalid("since goes without a file; to narrow what a change has brought, use within")
        return
    takes = parsed.operation.arguments
    if "new_name" in takes and not parsed.new_name:
        raise invalid(f"new_name is missing; it takes {_TAKES['new_name']}")
    if parsed.operation.gives_a_patch and "to" in takes and not parsed.to:
        raise invalid("to is missing; it takes the path to move it to")
    if parsed.via and not parsed.to:
        raise invalid("via names a function on the way to another; give that other as to")
    if parsed.is_about_a_file and parsed.operation.needs != "symbol":
        return
    has_target = any([parsed.file_path, parsed.line, parsed.character, parsed.symbol])
    if parsed.operation.needs == "nothing" and not has_target:
        return
    is_by_name = parsed.symbol and parsed.line is None and parsed.character is None
    needs: list[str] = [name for name in ("file_path", "line") if name in takes] or ["symbol"]
    missing = [name for name in needs if not getattr(parsed, name)]
    if missing and not (is_by_name and "symbol" in takes):
        other = "; or give symbol alone, to ask by name" if "line" in takes else ""
        raise invalid(f"{missing[0]} is missing; it takes {_TAKES[missing[0]]}{other}")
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


def _unpacked(value: Any) -> Any:
    """Some clients send a list as its text, in JSON or as Python writes it."""
    if not (isinstance(value, str) and re.match(r"""\s*\[\s*["'\]]""", value)):
        return value
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(value.strip())
    raise invalid(f"{_shown(value)} looks like a list, and cannot be read as one")


def _kinds(value: Any) -> tuple[str, ...]:
    kinds = tuple(part.strip().lower() for each in _texts("kind", value) for part in each.split(",") if part.strip())
    if not set(kinds) <= set(KINDS):
        raise _wrong("kind", value)
    return kinds


def _values(value: Any) -> tuple[str, ...]:
    """An object of texts stands for the list of its pairs. A number or a flag is not written alike in all languages."""
    if isinstance(value, Mapping) and all(isinstance(each, str) for each in value.values()):
        value = [f"{name}={expression}" for name, expression in value.items()]
    return _texts("values", value)


def _texts(name: str, value: Any) -> tuple[str, ...]:
    """One text stands for a list of one."""
    value = _unpacked(value)
    values = value if isinstance(value, list | tuple) else [value]
    return tuple(filter(None, (_text(name, each) for each in values)))
