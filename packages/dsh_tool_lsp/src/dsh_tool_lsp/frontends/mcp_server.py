"""The mounted tools as an MCP server."""

import asyncio
import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from dsh_lsp import ErrorCode, Lsp, LspError, ToolResult
from dsh_lsp.kit.progress import Report, paced
from dsh_lsp.kit.routing import no_server
from dsh_tool_lsp.frontends.tool import LspTool

_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


def _text_of(result: ToolResult) -> str:
    """Text alone is sent, as some clients drop it beside structured content. Many refuse a lone surrogate."""
    return result.text.encode("utf-8", "backslashreplace").decode()


@contextmanager
def _progress(context: ServerRequestContext[Any]) -> Iterator[Report | None]:
    """Yield a `report` if the client asked for progress."""
    if (context.meta or {}).get("progress_token") is None:
        yield None
        return
    steps = itertools.count(1)
    sending: set[asyncio.Task[None]] = set()

    def show(text: str) -> None:
        task = asyncio.create_task(context.session.report_progress(next(steps), None, text))
        sending.add(task)
        task.add_done_callback(sending.discard)

    try:
        with paced(show) as report:
            yield report
    finally:
        for task in sending:
            task.cancel()


async def serve(lsp: Lsp, messages: Any) -> None:
    """Serve until the input ends."""
    tools = lsp.tools
    by_name = {tool.name: tool for tool in tools}

    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        listed = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.parameters,
                annotations=_READ_ONLY if getattr(tool, "read_only", False) else None,
            )
            for tool in tools
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in by_name:
            cause = (
                f'there is no tool "{params.name[:80]}"; the tools are {", ".join(by_name)}'
                if tools
                else no_server(lsp.workspace)
            )
            raise MCPError(types.INVALID_PARAMS, str(LspError(ErrorCode.UNAVAILABLE, cause)))
        with _progress(context) as report:
            tool = by_name[params.name]
            call = tool.call_for_text if isinstance(tool, LspTool) else tool.call
            result = await call(params.arguments or {}, report=report)
        return types.CallToolResult(content=[types.TextContent(text=_text_of(result))], is_error=result.is_error)

    server = Server("dsh-lsp", version=version("dsh-tool-lsp"), on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server(messages, messages) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
