"""What the model is told. Every character is paid for in each of its requests."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from dsh_tool_lsp.asking.table import MAX_DEPTH, OPERATIONS

NAME = "lsp"


def _texts(description: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "string"}, "description": description}


_MOST_USEFUL = ("findReferences", "diagnostics", "planRename", "findUnused", "incomingCalls", "readSymbol")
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
        "description": "Also take text matches in comments and documents",
    },
    "writes": {"type": "boolean", "description": "Only references that may write a field"},
    "within": {"type": "string", "description": "Only list locations in this folder or glob"},
    "exclude": _texts("Folders or globs to leave out, as tests"),
    "depth": {"type": "integer", "minimum": 1, "maximum": MAX_DEPTH, "description": "Levels of calls to follow"},
    "since": {"type": "string", "description": "The commit to compare edits with, if not HEAD"},
    "new_name": {"type": "string", "description": "For planRename"},
    "possible": {"type": "boolean", "description": "Patches, findUnused: also take what is only possible"},
    "kind": {"type": "string", "description": "findUnused: only function, method, class or such"},
    "to": {"type": "string", "description": "planMove: a path. outgoingCalls: a function to find the way to"},
    "via": {"type": "string", "description": "A function on that way"},
    "parameters": _texts("planSignature: all, in the new order; an old one by name, a new one as it is declared"),
    "values": _texts("planSignature: NAME=EXPRESSION, what calls give to a new parameter"),
    "also": _texts("planMove, planDelete: more symbols"),
    "patch": {"type": "boolean", "description": "findUnused: a patch that deletes them"},
}


def description(operations: Sequence[str]) -> str:
    rows = [row for name, row in OPERATIONS.items() if name in operations]
    by_position = "Give a symbol alone, or with its file and line. " * any("line" in row.arguments for row in rows)
    hints = "".join(f"{row.name} {row.hint}. " for row in rows if row.hint)
    hints += "Each plan operation gives a proved patch for git apply. " * any(row.gives_a_patch for row in rows)
    return (
        "Precise code navigation from the project's language server. It beats text search for a common name, "
        "an overloaded or inherited method, and the exact call sites before a change; grep and read remain "
        f"right for ordinary browsing. {by_position}{hints}Locations come as path:line:character: source, and "
        "reflect the files on disk now. A warning: line means that the answer may be incomplete. Read-only."
    )


def instructions(operations: Sequence[str]) -> str:
    """Some clients show the model only these and the tool's name, and Codex only the start of their first line."""
    rows = [row for name, row in OPERATIONS.items() if name in operations]
    first = sorted(rows, key=lambda row: row.name not in _MOST_USEFUL)
    return (
        f"Beats grep and reading whole files for code: {', '.join(row.name for row in first)}.\n"
        f"The {NAME} tool asks the project's language server. Name a symbol such as Cart.total; no position is needed."
    ) + "".join(f"\n- {row.name}: {row.beats_grep}" for row in first)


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
