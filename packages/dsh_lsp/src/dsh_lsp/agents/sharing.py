"""Calling a tool in the daemon that an agent's hooks keep warm, so that a project is loaded once."""

import asyncio
import json
import os
import socket
import sys
from collections.abc import Mapping
from contextlib import closing, suppress
from typing import Any

from dsh_lsp.daemon.address import Setup, Unavailable, attach, sockets_folder
from dsh_lsp.daemon.client import BUSY_SECONDS, siblings
from dsh_lsp.kit.progress import Report
from dsh_lsp.model.ports import ToolResult

_MAX_REPLY_BYTES = 256 << 20


async def call_in_daemon(
    setup: Setup, tool: str, arguments: Mapping[str, Any], report: Report | None
) -> ToolResult | None:
    """None if no daemon follows a session here, or if it gives no answer. Cancelling this cancels the call."""
    if sys.platform == "win32":
        return None
    with suppress(Unavailable, OSError, ValueError):
        folder = sockets_folder()
        if not any(name.endswith(".link") for name in os.listdir(folder)):
            return None
        for daemon in await asyncio.to_thread(siblings, folder, setup, ".link"):
            if daemon.can_stand_in:
                message = {"tool": tool, "arguments": arguments, "progress": bool(report)}
                return await _call(attach(folder, daemon.name), message, report)
    return None


async def _call(channel: socket.socket, message: Mapping[str, Any], report: Report | None) -> ToolResult | None:
    if sys.platform == "win32":
        return None
    reader, writer = await asyncio.open_unix_connection(sock=channel, limit=_MAX_REPLY_BYTES)
    with closing(writer):
        writer.write(json.dumps(message).encode() + b"\n")
        while line := await asyncio.wait_for(reader.readline(), BUSY_SECONDS):
            reply = json.loads(line)
            if "text" in reply:
                return ToolResult(reply["text"], reply["is_error"])
            if report and "progress" in reply:
                report(reply["progress"])
    return None
