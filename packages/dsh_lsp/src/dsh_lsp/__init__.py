"""The seam of dsh-lsp. `__all__` here and in `dsh_lsp.testing` is the whole public Python surface."""

from dsh_lsp.model.errors import ErrorCode, LspError
from dsh_lsp.model.values import (
    Hover,
    HoverPart,
    Location,
    Locations,
    Operation,
    Position,
    Provider,
    Query,
    Range,
    Server,
    Source,
    Tool,
    ToolResult,
)
from dsh_lsp.runtime.hookspecs import hookimpl
from dsh_lsp.runtime.mount import Lsp, mount

__all__ = [
    "ErrorCode",
    "Hover",
    "HoverPart",
    "Location",
    "Locations",
    "Lsp",
    "LspError",
    "Operation",
    "Position",
    "Provider",
    "Query",
    "Range",
    "Server",
    "Source",
    "Tool",
    "ToolResult",
    "hookimpl",
    "mount",
]
