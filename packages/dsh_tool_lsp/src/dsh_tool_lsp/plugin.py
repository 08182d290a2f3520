"""The plugin `tool-lsp`."""

from collections.abc import Mapping
from typing import Any

from dsh_lsp import Lsp, Tool, hookimpl
from dsh_tool_lsp.asking.options import read_options
from dsh_tool_lsp.frontends.tool import LspTool


@hookimpl
def dsh_lsp_tools(lsp: Lsp, options: Mapping[str, Any]) -> list[Tool]:
    return [LspTool(lsp, read_options(options))]
