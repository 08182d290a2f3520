"""One `lsp.json` as JSON, or a message that says what is wrong with the way it was saved."""

import json
from pathlib import Path
from typing import Any

from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.files import read_bytes

MAX_BYTES = 1 << 20
MAX_DEPTH = 64
_TOO_DEEP = f"it is nested too deeply: the limit is {MAX_DEPTH} levels"


def read_config_file(path: Path) -> dict[str, Any] | None:
    """The file's top-level object, or None if there is no such file."""
    try:
        return _parse(read_bytes(path, MAX_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        if not path.is_symlink():
            return None
        cause = "it is a symlink to a file that does not exist"
    except OSError as error:
        cause = str(error.strerror)
    except json.JSONDecodeError as error:
        cause = _explain(error)
    except UnicodeDecodeError as error:
        cause = f"it is neither UTF-8 nor UTF-16 (at byte {error.start}); save it as UTF-8"
    except RecursionError:
        cause = _TOO_DEEP
    except ValueError as error:
        cause = str(error)
    raise LspError(ErrorCode.CONFIG_INVALID, f"{path}: {cause}")


def _parse(data: bytes) -> dict[str, Any]:
    document = json.loads(data, object_pairs_hook=_without_duplicates, parse_constant=_refuse_constant)
    if not isinstance(document, dict):
        raise ValueError('the top level must be an object, such as {"servers": {}}')
    level: list[Any] = [document]
    for _ in range(MAX_DEPTH):
        groups = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for group in groups for child in group if isinstance(child, dict | list)]
    if level:
        raise ValueError(_TOO_DEEP)
    for key in ("mcpServers", "lspServers", "languageServers"):
        if key in document and "servers" not in document:
            raise ValueError(f'language servers go under "servers", not "{key}"; rename the key')
    return document


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f'duplicate key "{key}" in one object; keep one of the two')
        members[key] = value
    return members


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value; write a number")


def _explain(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not before and not rest:
        return 'the file is empty; write {"servers": {}} in it, or delete it and run `dsh-lsp init`'
    if rest.startswith(("//", "/*", "#")):
        cause = "JSON allows no comments; remove the comment"
    elif "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("}", "]"))):
        cause = "JSON allows no trailing comma; remove it"
    elif rest.startswith(("'", "\u2018", "\u201c", "\u201d")):
        cause = f'JSON takes straight double quotes ("), not {rest[0]}'
    elif "escape" in error.msg:
        cause = r"a backslash starts an escape in JSON; write \\ or / in a path"
    elif rest[:1].isspace() and not rest[:1].isascii():
        cause = f"U+{ord(rest[0]):04X} is not white space in JSON; replace it with a plain space"
    else:
        cause = f"not valid JSON: {error.msg.removesuffix(' at')}"
    return f"line {error.lineno}, column {error.colno}: {cause}"
