"""The seam of dsh-lsp. `__all__` here and in `dsh_lsp.testing` is the whole public Python surface."""

from dsh_lsp.contracts import (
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
from dsh_lsp.errors import ErrorCode, LspError
from dsh_lsp.hookspecs import hookimpl
from dsh_lsp.runtime import Lsp, mount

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
