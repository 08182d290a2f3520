"""MCP's lines, for the SDK. It answers neither a batch nor a line that is too long, so those are dealt with here."""

import json
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import suppress
from typing import Any

MAX_LINE_BYTES = 64 << 20
_KEPT_BYTES = 300
_INVALID_REQUEST, _PARSE_ERROR = -32600, -32700
_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[^"\\]*")'
_PLAIN_MEMBER = rb'"(?:jsonrpc|method)"\s*:\s*"[^"]*"'
_ID_FIRST = re.compile(rb"^\s*\{\s*(?:%b\s*,\s*)*%b" % (_PLAIN_MEMBER, _ID))
_ID_LAST = re.compile(rb"%b(?:\s*,\s*%b)*\s*\}\s*$" % (_ID, _PLAIN_MEMBER))


def _refusal(number: object, message: str, code: int = _INVALID_REQUEST) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": number, "error": {"code": code, "message": message}})


class _Batch:
    def __init__(self) -> None:
        self.waiting: list[object] = []
        self.replies: list[str] = []


class Messages:
    """To the SDK it is both text files: it is iterated for input, and written to."""

    def __init__(self, read: Callable[[], Awaitable[bytes]], write: Callable[[bytes], object]) -> None:
        self._read, self._write = read, write
        self._batches: list[_Batch] = []

    async def __aiter__(self) -> AsyncIterator[str]:
        async for line in self._lines():
            for message in self._split(line) if line.lstrip().startswith("[") else [line]:
                if self._batches and "notifications/cancelled" in message:
                    self._give_up(message)
                yield message

    async def write(self, text: str) -> None:
        reply = json.loads(text) if self._batches else {}
        if "method" in reply or not self._settle(reply.get("id"), text.strip()):
            self._write(text.encode())

    async def flush(self) -> None:
        """All is written as soon as it can be."""

    async def _lines(self) -> AsyncIterator[str]:
        line, dropped = bytearray(), 0
        while data := await self._read():
            *ended, rest = data.split(b"\n")
            for piece in ended:
                line += piece
                if dropped + len(line) > MAX_LINE_BYTES:
                    match = _ID_FIRST.search(line[:_KEPT_BYTES]) or _ID_LAST.search(line[-_KEPT_BYTES:])
                    number = json.loads(match[1].decode("utf-8", "replace"), strict=False) if match else None
                    self._send(_refusal(number, f"the message is over the limit of {MAX_LINE_BYTES} bytes"))
                else:
                    yield line.decode("utf-8", "replace")
                line, dropped = bytearray(), 0
            line += rest
            if dropped + len(line) > MAX_LINE_BYTES:
                dropped += len(line) - 2 * _KEPT_BYTES
                del line[_KEPT_BYTES:-_KEPT_BYTES]
        if line and not dropped:
            yield line.decode("utf-8", "replace")

    def _split(self, line: str) -> Iterator[str]:
        try:
            members: list[Any] = json.loads(line)
        except (ValueError, RecursionError):
            self._send(_refusal(None, "the batch is not JSON", _PARSE_ERROR))
            return
        if not members:
            self._send(_refusal(None, "the batch is empty"))
            return
        batch, passed = _Batch(), []
        for member in members:
            if not isinstance(member, dict) or type(member.get("id", 0)) not in (int, str):
                batch.replies.append(_refusal(None, "a batch holds requests and notifications"))
            elif "id" in member and not isinstance(member.get("method"), str):
                if "result" not in member and "error" not in member:  # a reply gets none
                    batch.replies.append(_refusal(member["id"], "a request has a method"))
            else:
                if "id" in member:
                    batch.waiting.append(member["id"])
                passed.append(json.dumps(member))
        self._batches.append(batch)
        self._finish(batch)
        yield from passed

    def _give_up(self, message: str) -> None:
        """A cancelled request gets no answer, and must not hold its batch up."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            notice = json.loads(message)
            if notice["method"] == "notifications/cancelled":
                self._settle(notice["params"]["requestId"], None)

    def _settle(self, number: object, reply: str | None) -> bool:
        batch = next((batch for batch in self._batches if number in batch.waiting), None)
        if batch:
            batch.waiting.remove(number)
            if reply:
                batch.replies.append(reply)
            self._finish(batch)
        return batch is not None

    def _finish(self, batch: _Batch) -> None:
        if not batch.waiting:
            self._batches.remove(batch)
            if batch.replies:
                self._send(f"[{','.join(batch.replies)}]")

    def _send(self, text: str) -> None:
        self._write(f"{text}\n".encode())
