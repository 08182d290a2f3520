"""What the model is told. Every character is paid for in each of its requests."""

from typing import Any

from dsh_tool_lsp.table import OPERATIONS

NAME = "lsp"

DESCRIPTION = (
    "Precise code navigation from the project's language server. It beats text search for a common name, "
    "an overloaded or inherited method, and the exact call sites before a change; grep and read remain "
    "right for ordinary browsing. Give a file, a line, and the symbol as written there. Locations come as "
    "path:line:character: source, and reflect the files on disk now. A warning: line means that the answer "
    "may be incomplete. Read-only."
)


def parameters() -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {
            "operation": {"type": "string", "enum": list(OPERATIONS)},
            "file_path": {"type": "string", "description": "Relative to the workspace, or absolute"},
            "line": {"type": "integer", "minimum": 1, "description": "From 1"},
            "symbol": {
                "type": "string",
                "description": "The name as written on that line. Give this or character",
            },
            "character": {"type": "integer", "minimum": 1, "description": "Column from 1, in UTF-16 units"},
            "offset": {
                "type": "integer",
                "minimum": 0,
                "description": "Locations to skip, for the next page",
            },
            "mentions": {
                "type": "boolean",
                "description": "findReferences: also list text matches in strings, comments and configuration",
            },
            "within": {"type": "string", "description": "Only list locations in this folder or glob"},
        },
        "required": ["operation", "file_path", "line"],
        "additionalProperties": False,
    }
