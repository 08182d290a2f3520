"""The tool as a harness sees it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from dsh_lsp import Lsp, ToolResult
from dsh_lsp.model.sessions import HookEvent, Told
from dsh_tool_lsp.asking.call import ToolCall
from dsh_tool_lsp.asking.options import Options
from dsh_tool_lsp.frontends import schema

if TYPE_CHECKING:
    from dsh_tool_lsp.frontends.hooks.watches import Watches
    from dsh_tool_lsp.service import Service


class LspTool:
    """Puts off importing the service until the first call, which keeps the start quick."""

    name = schema.NAME
    read_only = True

    def __init__(self, lsp: Lsp, options: Options) -> None:
        self._lsp = lsp
        self._options = options
        self._watches: Watches | None = None
        self.description = schema.description(options.operations)
        self.instructions = schema.instructions(options.operations)

    @property
    def parameters(self) -> dict[str, Any]:
        return schema.parameters(self._options.operations)

    @cached_property
    def service(self) -> "Service":
        from dsh_tool_lsp.service import Service

        return Service(self._lsp, self._options)

    async def follow(self, event: HookEvent, seconds: float) -> Told:
        from dsh_tool_lsp.frontends.hooks.watches import Watches

        self._watches = self._watches or Watches(self._lsp, self.service)
        return await self._watches.follow(event, seconds)

    def stop_following(self) -> None:
        if self._watches:
            self._watches.close()

    async def call(
        self,
        arguments: Mapping[str, Any],
        *,
        workspace: str | PathLike[str] | None = None,
        report: Callable[[str], None] | None = None,
    ) -> ToolResult:
        call = ToolCall(arguments, None if workspace is None else fspath(workspace))
        answer = await self.service.answer(call, report)
        return ToolResult(answer.text, answer.is_error, answer.data)

    async def call_for_text(self, arguments: Mapping[str, Any], *, report: Callable[[str], None] | None) -> ToolResult:
        """For a front end that passes no data on."""
        answer = await self.service.answer(ToolCall(arguments, wants_data=False), report)
        return ToolResult(answer.text, answer.is_error)
