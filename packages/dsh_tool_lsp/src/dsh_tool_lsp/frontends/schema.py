"""What the model is told. Every character is paid for in each of its requests."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from dsh_tool_lsp.table import MAX_DEPTH, OPERATIONS

NAME = "lsp"

_ARGUMENTS = {
    "file_path": {"type": "string", "description": "Relative to the workspace, or absolute"},
    "line": {"type": "integer", "minimum": 1, "description": "From 1"},
    "symbol": {
        "type": "string",
        "description": "The name as written on that line; with no line, a declared name such as Cart.total",
    },
    "character": {"type": "integer", "minimum": 1, "description": "Column from 1, in UTF-16 units, in place of symbol"},
    "offset": {"type": "integer", "minimum": 0, "description": "Locations to skip, for the next page"},
    "mentions": {
        "type": "boolean",
        "description": "findReferences: also list text matches in strings, comments and configuration",
    },
    "within": {"type": "string", "description": "Only list locations in this folder or glob"},
    "exclude": {"type": "array", "items": {"type": "string"}, "description": "Folders or globs to leave out, as tests"},
    "depth": {"type": "integer", "minimum": 1, "maximum": MAX_DEPTH, "description": "Levels of calls to follow"},
    "since": {"type": "string", "description": "diagnostics: the commit to compare with, if not HEAD"},
}


def description(operations: Sequence[str]) -> str:
    rows = [row for name, row in OPERATIONS.items() if name in operations]
    by_position = "Give a symbol alone, or with its file and line. " * any("line" in row.arguments for row in rows)
    hints = "".join(f"{row.name} {row.hint}. " for row in rows if row.hint)
    return (
        "Precise code navigation from the project's language server. It beats text search for a common name, "
        "an overloaded or inherited method, and the exact call sites before a change; grep and read remain "
        f"right for ordinary browsing. {by_position}{hints}Locations come as path:line:character: source, and "
        "reflect the files on disk now. A warning: line means that the answer may be incomplete. Read-only."
    )


def parameters(operations: Sequence[str]) -> dict[str, Any]:
    taken = {argument for name in operations for argument in OPERATIONS[name].arguments}
    return {
        "type": "object",
        "properties": {
            "operation": {"type": "string", "enum": [name for name in OPERATIONS if name in operations]},
            **{name: deepcopy(schema) for name, schema in _ARGUMENTS.items() if name in taken},
        },
        "required": ["operation"],
        "additionalProperties": False,
    }
