"""A server's process group: its pipes, the end of its standard error, and its ending."""

import asyncio
import errno
import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import cast

from dsh_lsp_stdio.wire.batch_files import batch_file_fault
from dsh_lsp_stdio.wire.descendants import Descendants, processor_seconds

log = logging.getLogger(__name__)

# A process that leaves this much unread will not read it. It is above any file that is sent.
_MAX_UNREAD_BYTES = 128 << 20
# Exit, the end of output and the end of standard error are reported in any order, within moments.
_LAST_WORDS_SECONDS = 0.2
_IDLE_SHARE, _BUSY_SHARE = 0.05, 0.25
_JUDGED_SECONDS, _STARTING_SECONDS = 5, 2


class Process(asyncio.SubprocessProtocol):
    """`on_output` gets standard output. `on_end` is told once, in words, why no more will come."""

    def __init__(self, on_output: Callable[[bytes], None], on_end: Callable[[str], None], max_stderr: int):
        self._on_output = on_output
        self._on_end = on_end
        self._max_stderr = max_stderr
        self._stderr = bytearray()
        self._transport: asyncio.SubprocessTransport | None = None
        self._exited = asyncio.Event()
        self._closed = asyncio.Event()
        self._last_words: asyncio.TimerHandle | None = None
        self._dismissed = False
        self._descendants: Descendants | None = None
        self._made_at = time.monotonic()
        self._work_noted: list[tuple[float, float]] = []
        """The last two times, each with the processor's seconds that were used by then."""

    @property
    def pid(self) -> int | None:
        return self._transport.get_pid() if self._transport else None

    @property
    def status(self) -> int | None:
        return self._transport.get_returncode() if self._transport else None

    @property
    def stderr(self) -> str:
        return self._stderr.decode("utf-8", "replace").strip()

    async def start(
        self, command: Sequence[str], folder: Path, environment: Mapping[str, str], *, marked: bool = False
    ) -> None:
        """With `marked`, `kill_all` also ends the children that leave its group."""
        if fault := batch_file_fault(command):
            raise OSError(errno.EINVAL, fault)
        if sys.platform == "win32":
            from dsh_lsp_stdio.wire.windows_transport import WindowsTransport

            WindowsTransport(self, command, folder, environment)
            return
        if marked:
            self._descendants = Descendants()
            environment = {**environment, **self._descendants.mark}
        await asyncio.get_running_loop().subprocess_exec(
            lambda: self, *command, cwd=folder, env=environment, start_new_session=True
        )

    def write(self, data: bytes) -> None:
        pipe = self._input()
        if pipe is None:
            return
        if pipe.get_write_buffer_size() > _MAX_UNREAD_BYTES:
            self._on_end("stopped reading its input")
        else:
            pipe.write(data)

    def close_input(self) -> None:
        self._dismissed = True
        if pipe := self._input():
            pipe.close()

    async def exits_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._exited.wait()
        return self._exited.is_set()

    def signal(self, *, kill: bool) -> None:
        """SIGTERM or SIGKILL, to the whole group. Windows has only the second."""
        if self._transport is None or self._exited.is_set():
            return
        if sys.platform == "win32":
            self._transport.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._transport.get_pid(), signal.SIGKILL if kill else signal.SIGTERM)

    def note_work(self) -> None:
        """Notes that follow each other closely would leave too short a time to judge by."""
        if not self._work_noted or time.monotonic() - self._work_noted[-1][0] > _JUDGED_SECONDS:
            self._work_noted = [*self._work_noted[-1:], (time.monotonic(), processor_seconds(self.pid))]

    def has_worked(self) -> bool:
        """Whether it or a child has kept a processor busy: since an earlier note, or else through its life."""
        now, used = time.monotonic(), processor_seconds(self.pid)
        for noted_at, noted in reversed(self._work_noted):
            if now - noted_at > _JUDGED_SECONDS:
                return used - noted > (now - noted_at) * _IDLE_SHARE
        return used > max((now - self._made_at) * _BUSY_SHARE, _STARTING_SECONDS)

    def note_descendants(self) -> None:
        if self._descendants and self._transport and not self._exited.is_set():
            self._descendants.note(self._transport.get_pid())

    def kill_all(self) -> None:
        self.signal(kill=True)
        if descendants := self._descendants:
            self._descendants = None
            descendants.kill()

    async def kill(self) -> None:
        """End it for good. The callbacks are let go."""
        self.signal(kill=True)
        if self._transport:
            await self._exited.wait()
            self._close_pipes()
            await self._closed.wait()
        self._on_output, self._on_end = lambda _: None, lambda _: None

    def _input(self) -> asyncio.WriteTransport | None:
        pipe = self._transport and self._transport.get_pipe_transport(0)
        return cast(asyncio.WriteTransport, pipe) if pipe and not pipe.is_closing() else None

    def _close_pipes(self) -> None:
        """A child that left the group may still hold them, and unsent input would keep one open."""
        assert self._transport
        pipe = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        if not self._closed.is_set() and pipe.get_write_buffer_size():
            pipe.abort()
        self._transport.close()

    def _end(self) -> None:
        assert self._transport
        status = self._transport.get_returncode()
        if status is None:
            self._on_end("closed its input or output")
        elif status < 0:
            self._on_end(f"was ended by signal {-status} ({signal.strsignal(-status)}; exit status {status})")
        else:
            self._on_end(f"exited with status {status}")

    def _end_soon(self) -> None:
        if self._last_words is None:
            self._last_words = asyncio.get_running_loop().call_later(_LAST_WORDS_SECONDS, self._end)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self._on_output(data)
        else:
            log.debug("standard error: %.2000r", data)
            self._stderr += data
            del self._stderr[: -self._max_stderr]

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd != 2 and not self._dismissed:
            self._end_soon()

    def process_exited(self) -> None:
        self.signal(kill=True)  # its children, while the group's id is still theirs
        self._exited.set()
        self._end_soon()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._last_words:
            self._last_words.cancel()
        self._closed.set()
        self._end()
