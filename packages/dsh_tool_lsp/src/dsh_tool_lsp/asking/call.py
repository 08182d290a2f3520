"""What goes into the service and what comes out. Both are plain values that JSON can hold."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dsh_lsp import LspError


class ToolCall(NamedTuple):
    """`workspace` defaults to the mounted one. Paths are taken and shown relative to `base`, if it lies in that."""

    arguments: Mapping[str, Any]
    workspace: str | None = None
    base: str | None = None
    of_command_line: bool = False
    keeps_servers: bool = True
    wants_data: bool = True
    """Without it, what only the data would show is not worked out."""


class Answer(NamedTuple):
    """`data` is what `--json` prints."""

    text: str
    data: dict[str, Any]
    is_error: bool = False


def failure(error: LspError) -> Answer:
    return Answer(str(error), {"error": {"code": error.code.value, "message": error.message}}, True)
