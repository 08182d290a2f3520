"""The mounted tools as an MCP server."""

import asyncio
import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any, Self

import mcp_types as types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from dsh_lsp import ErrorCode, LspError, Tool, ToolResult
from dsh_lsp.kit.progress import Report, paced
from dsh_lsp.kit.text import printable
from dsh_tool_lsp.asking.arguments import foreign_names
from dsh_tool_lsp.asking.remarks import some_of
from dsh_tool_lsp.frontends.mcp_messages import Messages
from dsh_tool_lsp.frontends.mcp_projects import Projects
from dsh_tool_lsp.frontends.tool import LspTool

_ROOTS_SECONDS = 5
_LOADED_AT_ONCE = {"anthropic/alwaysLoad": True}
_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


class _Replies:
    """The stream that the SDK sends on. Its own hands each message to another task, which takes longer than writing."""

    def __init__(self, messages: Messages) -> None:
        self._messages = messages

    async def send(self, item: SessionMessage, /) -> None:
        await self._messages.write(item.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n")

    async def aclose(self) -> None:
        """The output is closed by whoever opened it."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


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


async def _roots_of(context: ServerRequestContext[Any]) -> list[str]:
    """The folders that the client has open, if its revision of MCP lets a server ask."""
    session = context.session
    if session.client_capabilities and session.client_capabilities.roots is not None and session.can_send_request:
        with suppress(MCPError, TimeoutError, ValueError):
            asking = session.send_request(types.ListRootsRequest(), types.ListRootsResult)
            return [str(each.uri) for each in (await asyncio.wait_for(asking, _ROOTS_SECONDS)).roots]
    return []


async def _result_of(
    projects: Projects, tool: Tool, arguments: dict[str, Any], context: ServerRequestContext[Any]
) -> ToolResult:
    """A client may add arguments of its own to every tool."""
    foreign = foreign_names(arguments) if isinstance(tool, LspTool) else []
    arguments = {name: value for name, value in arguments.items() if name not in foreign}
    try:
        workspace = projects.workspace_for(arguments, await _roots_of(context) if projects.is_adrift else ())
        with _progress(context) as report:
            result = await projects.call(workspace, tool.name, arguments, report)
    except LspError as error:
        return ToolResult(str(error), True)
    notes = [f"the workspace is {workspace}"] if projects.is_adrift else []
    if foreign:
        notes.append(f"there is no argument {some_of([name[:40] for name in foreign])}, so that was ignored")
    return ToolResult("\n".join([result.text, *(printable(f"note: {each}") for each in notes)]), result.is_error)


async def serve(projects: Projects, messages: Any) -> None:
    """Serve until the input ends."""
    tools = projects.tools
    by_name = {tool.name: tool for tool in tools}

    async def list_tools(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        listed = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.parameters,
                annotations=_READ_ONLY if getattr(tool, "read_only", False) else None,
                _meta=_LOADED_AT_ONCE if isinstance(tool, LspTool) else None,
            )
            for tool in tools
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in by_name:
            unknown = f'there is no tool "{params.name[:80]}"; the tools are {", ".join(by_name)}'
            cause = unknown if tools else projects.why_no_tool
            raise MCPError(types.INVALID_PARAMS, str(LspError(ErrorCode.UNAVAILABLE, cause)))
        result = await _result_of(projects, by_name[params.name], params.arguments or {}, context)
        return types.CallToolResult(content=[types.TextContent(text=_text_of(result))], is_error=result.is_error)

    instructions = next((tool.instructions for tool in tools if isinstance(tool, LspTool)), None)
    server = Server(
        "dsh-lsp",
        version=version("dsh-tool-lsp"),
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    server.middleware = []  # the SDK's own makes a span of telemetry for each message, which nothing here exports
    async with stdio_server(messages, messages) as (incoming, outgoing), outgoing:
        await server.run(incoming, _Replies(messages), server.create_initialization_options())
