"""Standard input and output for MCP. The SDK's own go through threads, which more than doubles their cost."""

import asyncio
import os
import stat
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

MAX_LINE_BYTES = 64 << 20


class Output:
    """What the SDK needs of a text file."""

    def __init__(self, transport: asyncio.WriteTransport) -> None:
        self._transport = transport

    async def write(self, text: str) -> None:
        if not self._transport.is_closing():
            self._transport.write(text.encode())

    async def flush(self) -> None:
        """The transport writes as soon as it can."""


async def _lines(reader: asyncio.StreamReader) -> AsyncIterator[str]:
    while True:
        try:
            line = await reader.readline()
        except ValueError:  # over the limit, and dropped
            continue
        if not line:
            return
        yield line.decode("utf-8", "replace")


def _is_pipe(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


@asynccontextmanager
async def protocol_streams() -> AsyncIterator[tuple[AsyncIterator[str] | None, Output | None]]:
    """Yield the two ends, with stray output turned to standard error. None leaves an end to the SDK."""
    if sys.platform == "win32" or not (_is_pipe(0) or os.isatty(0)):
        yield None, None
        return
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(MAX_LINE_BYTES)
    source = open(os.dup(0), "rb", buffering=0)  # noqa: SIM115 (its transport closes it)
    reading, _ = await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), source)
    try:
        if not _is_pipe(1) or os.path.sameopenfile(0, 1):
            yield _lines(reader), None
            return
        sink = open(os.dup(1), "wb", buffering=0)  # noqa: SIM115
        os.dup2(2, 1)
        writing, _ = await loop.connect_write_pipe(asyncio.Protocol, sink)
        try:
            yield _lines(reader), Output(writing)
        finally:
            writing.close()
    finally:
        reading.close()
        os.set_blocking(0, True)  # a terminal is shared with the shell
