"""Well-formed tool calls of a session that has shaken hands. All else is the SDK's.

Its models and streams take longer than a warm server's answer does, so the one frequent message goes past them.
"""

import asyncio
import itertools
import json
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import nullcontext
from typing import Any

from dsh_lsp import Tool, ToolResult
from dsh_lsp.kit.progress import paced
from dsh_tool_lsp.frontends.mcp_messages import Messages

log = logging.getLogger(__name__)

_INTERNAL_ERROR, _CONNECTION_CLOSED = -32603, -32000
_HANDSHAKE = ["initialize", "notifications/initialized"]


def text_of(result: ToolResult) -> str:
    """Text alone is sent, as some clients drop it beside structured content. Many refuse a lone surrogate."""
    return result.text.encode("utf-8", "backslashreplace").decode()


class Calls:
    def __init__(self, tools: Mapping[str, Tool], messages: Messages) -> None:
        self._tools, self._messages = tools, messages
        self._awaited = list(_HANDSHAKE)
        self._running: dict[int | str, asyncio.Task[None]] = {}

    async def others(self) -> AsyncIterator[str]:
        """The lines that are not taken here."""
        async for line in self._messages:
            try:
                taken = self._take(json.loads(line))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                taken = False
            if not taken:
                yield line

    async def aclose(self) -> None:
        """Refuse the calls that are still running."""
        running = dict(self._running)
        for number, task in running.items():
            if task.cancel():
                self._send(id=number, error={"code": _CONNECTION_CLOSED, "message": "the input has ended"})
        await asyncio.gather(*running.values(), return_exceptions=True)

    def _take(self, message: Any) -> bool:
        method, params = message["method"], message.get("params")
        if self._awaited:
            del self._awaited[: method == self._awaited[0]]
        elif method == "notifications/cancelled":
            return self._running.pop(params["requestId"]).cancel()
        elif method == "tools/call" and message["jsonrpc"] == "2.0" and params.keys() <= {"name", "arguments", "_meta"}:
            number, arguments, token = message["id"], params["arguments"], params.get("_meta", {}).get("progressToken")
            if type(number) in (int, str) and type(arguments) is dict and number not in self._running:
                self._running[number] = asyncio.create_task(
                    self._call(number, self._tools[params["name"]], arguments, token)
                )
                return True
        return False

    async def _call(self, number: int | str, tool: Tool, arguments: dict[str, Any], token: object) -> None:
        steps = itertools.count(1)

        def show(text: str) -> None:
            self._send(
                method="notifications/progress",
                params={"progressToken": token, "progress": next(steps), "message": text},
            )

        try:
            with nullcontext() if token is None else paced(show) as report:
                result = await tool.call(arguments, report=report)
            content = [{"type": "text", "text": text_of(result)}]
            self._send(id=number, result={"content": content, "isError": result.is_error})
        except Exception:
            log.exception("the tool %s raised", tool.name)
            self._send(id=number, error={"code": _INTERNAL_ERROR, "message": "the tool failed; see standard error"})
        finally:
            if self._running.get(number) is asyncio.current_task():
                del self._running[number]

    def _send(self, **message: object) -> None:
        self._messages.put(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
