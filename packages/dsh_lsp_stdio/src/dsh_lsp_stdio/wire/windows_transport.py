"""A child process on Windows, served by threads, since the selector loop that notebooks run has no subprocesses."""

import asyncio
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from dsh_lsp_stdio.wire import windows_job

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
_PIECE_BYTES = 1 << 16
# cmd.exe then leaves out the current folder when a batch file, such as npm's, names `node`.
_NOT_FROM_THE_WORKSPACE = {"NoDefaultCurrentDirectoryInExePath": "1"}


class _Input(asyncio.WriteTransport):
    """What is written waits in a queue, which `drain` empties on a thread. None in it stands for the end."""

    def __init__(self) -> None:
        super().__init__()
        self._queue: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._queued_bytes = self._written_bytes = 0
        self._closing = False

    def write(self, data: bytes | bytearray | memoryview) -> None:
        self._queued_bytes += len(data)
        self._queue.put(bytes(data))

    def get_write_buffer_size(self) -> int:
        return self._queued_bytes - self._written_bytes

    def is_closing(self) -> bool:
        return self._closing

    def close(self) -> None:
        self._closing = True
        self._queue.put(None)

    abort = close

    def drain(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._queue.get()) is not None:
                pipe.write(data)  # a blocking pipe takes all of it
                self._written_bytes += len(data)
        self._closing = True


class WindowsTransport(asyncio.SubprocessTransport):
    """It tells `protocol` what asyncio's own transport would. When the process ends, so does all that it started."""

    def __init__(
        self, protocol: asyncio.SubprocessProtocol, command: Sequence[str], folder: Path, environment: Mapping[str, str]
    ) -> None:
        super().__init__()
        self._loop = asyncio.get_running_loop()
        self._protocol: asyncio.SubprocessProtocol = protocol
        self._job = windows_job.JobObject()
        self._input = _Input()
        try:
            self._child = self._start(command, folder, {**environment, **_NOT_FROM_THE_WORKSPACE})
        except BaseException:
            self._job.end()
            raise
        protocol.connection_made(self)
        works = (self._write, lambda: self._read(1), lambda: self._read(2), self._wait)
        self._threads = [threading.Thread(target=work, name="dsh-lsp-pipe", daemon=True) for work in works]
        self._running = len(self._threads)
        for thread in self._threads:
            thread.start()

    def get_pid(self) -> int:
        return self._child.pid

    def get_returncode(self) -> int | None:
        return self._child.returncode

    def get_pipe_transport(self, fd: int) -> asyncio.BaseTransport | None:
        return self._input if fd == 0 else None

    def kill(self) -> None:
        self._job.end()

    def close(self) -> None:
        self._input.close()
        self.kill()

    def _start(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> "subprocess.Popen[bytes]":
        """It runs only once it is in the job, so that no child of it can be outside."""
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        pipe = subprocess.PIPE
        child = subprocess.Popen(
            command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment, creationflags=flags
        )
        try:
            self._job.add(child.pid)
            psutil.Process(child.pid).resume()
        except (OSError, psutil.Error) as error:
            with child:
                child.kill()
            raise OSError(0, f"it could not be put in a job object: {error}") from None
        return child

    def _write(self) -> None:
        assert self._child.stdin
        self._input.drain(self._child.stdin)
        self._finish(lambda: self._protocol.pipe_connection_lost(0, None))

    def _read(self, fd: int) -> None:
        pipe = self._child.stdout if fd == 1 else self._child.stderr
        assert pipe
        with suppress(OSError, RuntimeError), pipe:
            while data := pipe.read(_PIECE_BYTES):
                self._loop.call_soon_threadsafe(self._protocol.pipe_data_received, fd, data)
        self._finish(lambda: self._protocol.pipe_connection_lost(fd, None))

    def _wait(self) -> None:
        self._child.wait()
        self._finish(self._exited)

    def _exited(self) -> None:
        self.close()
        self._protocol.process_exited()

    def _finish(self, tell: Callable[[], None]) -> None:
        """The last thing that each thread does."""
        with suppress(RuntimeError):  # the loop has ended
            self._loop.call_soon_threadsafe(self._finished, tell)

    def _finished(self, tell: Callable[[], None]) -> None:
        tell()
        self._running -= 1
        if not self._running:
            for thread in self._threads:
                thread.join()
            self._protocol.connection_lost(None)
            del self._protocol  # it holds this transport
