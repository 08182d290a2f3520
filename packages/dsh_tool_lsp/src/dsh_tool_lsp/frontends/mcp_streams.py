"""Standard input and output for MCP. The SDK's own go through threads, which more than doubles their cost."""

import asyncio
import os
import socket
import stat
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from typing import BinaryIO

from dsh_tool_lsp.frontends.mcp_messages import Messages

_PIECE_BYTES = 1 << 18
_READER_SECONDS = 60

Read = Callable[[], Awaitable[bytes]]
Write = Callable[[bytes], object]


class _Closing(asyncio.Protocol):
    def __init__(self) -> None:
        self.closed = asyncio.Event()

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed.set()


def _is_pipe(descriptor: int) -> bool:
    mode = os.fstat(descriptor).st_mode
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


async def _read_aside(source: BinaryIO) -> bytes:
    """In a thread that the end of the program does not wait for, since input may never come."""
    piece: Future[bytes] = Future()
    piece.set_running_or_notify_cancel()

    def read() -> None:
        try:
            piece.set_result(source.read(_PIECE_BYTES))
        except OSError as error:
            piece.set_exception(error)

    threading.Thread(target=read, daemon=True).start()
    return await asyncio.wrap_future(piece)


@asynccontextmanager
async def _reading(source: BinaryIO) -> AsyncIterator[Read]:
    if sys.platform == "win32" or not (_is_pipe(0) or os.isatty(0)):
        yield partial(_read_aside, source)
        return
    reader = asyncio.StreamReader(_PIECE_BYTES)
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), source
    )
    try:
        yield lambda: reader.read(_PIECE_BYTES)
    finally:
        transport.close()
        os.set_blocking(0, True)  # a terminal is shared with the shell


@asynccontextmanager
async def _writing(sink: BinaryIO) -> AsyncIterator[Write]:
    """At a quiet end, the client gets time to read the answers that are still waiting."""
    if not _is_pipe(sink.fileno()):
        yield lambda data: (sink.write(data), sink.flush())
        return
    transport, protocol = await asyncio.get_running_loop().connect_write_pipe(_Closing, sink)
    try:
        yield lambda data: None if transport.is_closing() else transport.write(data)
    finally:
        transport.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(protocol.closed.wait(), _READER_SECONDS)
    if not protocol.closed.is_set():
        raise BrokenPipeError


@asynccontextmanager
async def protocol_streams() -> AsyncIterator[Messages]:
    """Take the two ends, and turn stray output to standard error."""
    can_close = sys.platform != "win32"  # there, closing a pipe waits for the read that is under way
    with open(os.dup(0), "rb", buffering=0, closefd=can_close) as source, open(os.dup(1), "wb") as sink:
        shared = _is_pipe(0) and os.path.sameopenfile(0, 1)
        os.dup2(2, 1)
        if sys.platform == "win32":  # whatever touches a pipe that is being read waits, as loading a DLL does
            with open(os.devnull, "rb") as nothing:
                os.dup2(nothing.fileno(), 0)
        if shared:  # one socket for both, on which a pipe's transport would take input for the end of output
            reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=os.dup(0)))
            with closing(writer):
                yield Messages(lambda: reader.read(_PIECE_BYTES), writer.write)
            await asyncio.wait_for(writer.wait_closed(), _READER_SECONDS)
        else:
            async with _writing(sink) as write, _reading(source) as read:
                yield Messages(read, write)
