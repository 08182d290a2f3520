"""MCP's lines, for the SDK. It does not answer a line that is too long, so that is refused here."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress

MAX_LINE_BYTES = 64 << 20
_KEPT_BYTES = 300
_INVALID_REQUEST, _METHOD_NOT_FOUND, _INTERNAL_ERROR = -32600, -32601, -32603
_GREETING_SECONDS = 5
_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[^"\\]*")'
_PLAIN_MEMBER = rb'"(?:jsonrpc|method)"\s*:\s*"[^"]*"'
_ID_FIRST = re.compile(rb"^\s*\{\s*(?:%b\s*,\s*)*%b" % (_PLAIN_MEMBER, _ID))
_ID_LAST = re.compile(rb"%b(?:\s*,\s*%b)*\s*\}\s*$" % (_ID, _PLAIN_MEMBER))


def _refusal(number: object, message: str, code: int = _INVALID_REQUEST) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": number, "error": {"code": code, "message": message}})


class Messages:
    """To the SDK it is both text files: it is iterated for input, and written to."""

    def __init__(self, read: Callable[[], Awaitable[bytes]], write: Callable[[bytes], object]) -> None:
        self._read, self._write = read, write

    async def write(self, text: str) -> None:
        self._write(text.encode())

    async def flush(self) -> None:
        """All is written as soon as it can be."""

    async def refuse_start(self, cause: str) -> None:
        """A client shows the error of its greeting, and of a process that only ends it says no more than that."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_GREETING_SECONDS):
                async for line in self:
                    with suppress(ValueError, LookupError, TypeError):
                        request = json.loads(line)
                        is_greeting = request["method"] == "initialize"  # Codex falls back to it, and quotes only it
                        code = _INTERNAL_ERROR if is_greeting else _METHOD_NOT_FOUND
                        await self.write(_refusal(request["id"], cause, code) + "\n")
                        if is_greeting:
                            return

    async def __aiter__(self) -> AsyncIterator[str]:
        line, dropped = bytearray(), 0
        while data := await self._read():
            *ended, rest = data.split(b"\n")
            for piece in ended:
                line += piece
                if dropped + len(line) > MAX_LINE_BYTES:
                    match = _ID_FIRST.search(line[:_KEPT_BYTES]) or _ID_LAST.search(line[-_KEPT_BYTES:])
                    number = json.loads(match[1].decode("utf-8", "replace"), strict=False) if match else None
                    await self.write(
                        _refusal(number, f"the message is over the limit of {MAX_LINE_BYTES} bytes") + "\n"
                    )
                else:
                    yield line.decode("utf-8", "replace")
                line, dropped = bytearray(), 0
            line += rest
            if dropped + len(line) > MAX_LINE_BYTES:
                dropped += len(line) - 2 * _KEPT_BYTES
                del line[_KEPT_BYTES:-_KEPT_BYTES]
        if line and not dropped:
            yield line.decode("utf-8", "replace")
