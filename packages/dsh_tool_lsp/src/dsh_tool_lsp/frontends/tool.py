"""The tool as a harness sees it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from dsh_lsp import Lsp, LspError, ToolResult
from dsh_tool_lsp.frontends import schema
from dsh_tool_lsp.options import Options

if TYPE_CHECKING:
    from dsh_tool_lsp.service import Pipeline


class LspTool:
    """Puts off importing the pipeline until the first call, which keeps the start quick."""

    name = schema.NAME
    description = schema.DESCRIPTION

    def __init__(self, lsp: Lsp, options: Options) -> None:
        self._lsp = lsp
        self._options = options

    @property
    def parameters(self) -> dict[str, Any]:
        return schema.parameters()

    @cached_property
    def pipeline(self) -> "Pipeline":
        from dsh_tool_lsp.service import Pipeline

        return Pipeline(self._lsp, self._options)

    async def call(
        self,
        arguments: Mapping[str, Any],
        *,
        workspace: str | PathLike[str] | None = None,
        report: Callable[[str], None] | None = None,
    ) -> ToolResult:
        try:
            return ToolResult((await self.pipeline.answer(arguments, workspace=workspace, report=report)).text())
        except LspError as error:
            return ToolResult(str(error), is_error=True)
