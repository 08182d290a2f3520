"""The daemon's own process: one mount, and the commands that clients send."""

import asyncio
import gc
import io
import json
import logging
import os
import signal
import socket
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, chdir, closing, nullcontext, suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from dsh_lsp.cli.builtin import Formatter
from dsh_lsp.cli.parsing import command_words, parse, parser_for
from dsh_lsp.cli.program import ALLOCATIONS_BETWEEN_COLLECTIONS
from dsh_lsp.commands import Asked, load_config, mount_config
from dsh_lsp.daemon import address
from dsh_lsp.daemon.client import HEARTBEAT_SECONDS
from dsh_lsp.daemon.environment import lacking_in, telling_variables
from dsh_lsp.daemon.fingerprint import Code, fingerprint
from dsh_lsp.kit.errors import LspError
from dsh_lsp.kit.progress import Report, paced
from dsh_lsp.model.sessions import Follower, HookEvent, Moment, Told

assert sys.platform != "win32"

log = logging.getLogger(address.MODULE)

IDLE_SECONDS = 1800
_LOOK_SECONDS = 2
_MAX_LOG_BYTES = 256 << 10
_MAX_MESSAGE_BYTES = 16 << 20

_Work = Callable[[Report | None], Awaitable[dict[str, object]]]


class Daemon:
    def __init__(self, path: str, setup: address.Setup, idle_seconds: float = IDLE_SECONDS) -> None:
        self._path, self._setup, self._idle_seconds = path, setup, idle_seconds
        self._inode = os.stat(path).st_ino  # the open socket keeps it from being given to another
        self._fingerprint, self._code = fingerprint(setup), Code()
        self._variables = telling_variables(*setup[:2])
        self._parsers: dict[str, ArgumentParser] = {}
        self._kept: dict[object, Any] = {}
        self._queries: set[asyncio.Task[Any]] = set()
        self._ending = asyncio.Event()
        self._ended = asyncio.Event()
        self._stopped = False
        self._used = time.monotonic()
        self._failure: LspError | OSError | None = None

    async def serve(self, listener: socket.socket) -> None:
        """What the start logs is said again with each answer, as it would be without a daemon."""
        said = io.StringIO()
        handler = logging.StreamHandler(said)
        handler.setFormatter(Formatter())
        async with AsyncExitStack() as stack:
            logging.getLogger().addHandler(handler)
            try:
                self._config = load_config(Path(self._setup[0]), *self._setup[1:])
                self._mounted = await stack.enter_async_context(mount_config(self._config))
            except (LspError, OSError) as error:
                self._failure = error
            logging.getLogger().removeHandler(handler)
            self._said = said.getvalue()
            server = await asyncio.start_unix_server(self._attend, sock=listener, limit=_MAX_MESSAGE_BYTES)
            stack.callback(server.close)
            while self._is_wanted():
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._ending.wait(), min(_LOOK_SECONDS, self._idle_seconds))
            self.retire()
            if self._queries and not self._stopped:
                await asyncio.wait(self._queries)
        if self._queries:  # they now end with LSP_DISPOSED
            await asyncio.wait(self._queries, timeout=_LOOK_SECONDS)
        self._ended.set()

    def retire(self) -> None:
        """Take no more queries, and end after those that are running."""
        if not self._ending.is_set() and self._holds_address():
            os.unlink(self._path)
        self._ending.set()

    def stop(self) -> None:
        self._stopped = True
        self.retire()

    def _holds_address(self) -> bool:
        try:
            return os.stat(self._path).st_ino == self._inode
        except OSError:
            return False

    def _is_wanted(self) -> bool:
        used = bool(self._queries) or time.monotonic() - self._used < self._idle_seconds
        if not used or self._ending.is_set():
            return False
        return os.path.isdir(self._setup[0]) and self._holds_address() and self._is_current()

    def _is_current(self) -> bool:
        return not self._code.changed() and fingerprint(self._setup) == self._fingerprint

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """A client that is hung up on without a status starts another daemon, or runs the command itself."""

        def send(**reply: object) -> None:
            if not writer.is_closing():
                writer.write(json.dumps(reply).encode() + b"\n")

        with suppress(ValueError, LookupError, OSError), closing(writer):
            message = json.loads(await reader.readline())
            if "control" in message:
                send(pid=os.getpid(), workspace=self._setup[0], config=self._setup[1], servers=self._servers())
                if message["control"] == "stop":
                    self.stop()
                    os.dup(writer.get_extra_info("socket").fileno())  # so the client sees this process end
                    with suppress(asyncio.CancelledError):  # the loop may end a moment before this wakes
                        await _with_heartbeat([asyncio.create_task(self._ended.wait())], send)
            elif "compare" in message:
                if self._is_current():
                    further = sorted(self._variables.keys() - message["compare"].keys())
                    send(pid=os.getpid(), lacking=lacking_in(self._variables, message["compare"]), further=further)
            elif work := self._work_for(message):
                query = asyncio.create_task(self._reply(work, message, send, writer))
                self._queries.add(query)
                hung_up = asyncio.create_task(reader.read(1))
                await _with_heartbeat([query, hung_up], send)
                for task in (query, hung_up):
                    task.cancel()
                outcome, _ = await asyncio.gather(query, hung_up, return_exceptions=True)
                if isinstance(outcome, Exception) and not isinstance(outcome, ConnectionError):
                    log.error("the query %.300r failed", message.get("words", message), exc_info=outcome)
                self._queries.discard(query)
                self._used = time.monotonic()

    def _work_for(self, message: dict[str, Any]) -> _Work | None:
        """A command line, a call of a tool, or an event of an agent's session. None if another process must do it."""
        work: _Work
        if "event" in message:
            work = partial(self._follow, message)
        elif "tool" in message:
            work = partial(self._call, message)
        elif arguments := self._accepted(message):
            work = partial(self._answer, arguments, message)
        else:
            return None
        if self._ending.is_set() or not self._is_current():
            self.retire()
            return None
        os.utime(self._path)  # by which the least used is known
        return work

    def _accepted(self, message: dict[str, Any]) -> Namespace | None:
        words, folder = message["words"], message["folder"]
        try:
            first = command_words(words)[:1]
            if (parser := self._parsers.get("".join(first))) is None:
                parser = parser_for(first)
            with chdir(folder):  # nothing is awaited in here
                arguments = parse(words, parser)
                setup = address.setup_for(arguments.workspace, arguments.config, arguments.project_config)
        except (SystemExit, LspError):
            return None
        if not arguments.answer or arguments.verbose or setup != self._setup:
            return None
        self._parsers["".join(first)] = parser
        return arguments

    async def _reply(
        self, work: _Work, message: dict[str, Any], send: Callable[..., None], writer: asyncio.StreamWriter
    ) -> None:
        if self._failure:  # its cause may be mended in a way that no fingerprint shows
            send(out="", err=f"{self._said}{self._failure}\n", status=2)
            self.retire()
        else:
            with paced(lambda text: send(progress=text)) if message.get("progress") else nullcontext() as report:
                send(**await work(report))
        writer.transport.set_write_buffer_limits(0)
        await writer.drain()

    async def _answer(self, arguments: Namespace, message: dict[str, Any], report: Report | None) -> dict[str, object]:
        lsp = self._mounted.lsp
        asked = Asked(arguments, self._config, lsp, message["folder"], report, self._kept, True, message["terminal"])
        printed = await arguments.answer(asked)
        return {"out": printed.out, "err": self._said + printed.err, "status": printed.status}

    async def _call(self, message: dict[str, Any], report: Report | None) -> dict[str, object]:
        for tool in self._mounted.lsp.tools:
            if tool.name == message["tool"]:
                result = await getattr(tool, "call_for_text", tool.call)(message["arguments"], report=report)
                return {"text": result.text, "is_error": result.is_error}
        return {}

    async def _follow(self, message: dict[str, Any], report: Report | None) -> dict[str, object]:
        """A hook cannot do the work itself, so it is given the cause of any failure."""
        event, told = HookEvent(**message["event"] | {"moment": Moment(message["event"]["moment"])}), Told()
        try:
            for tool in self._mounted.lsp.tools:
                if isinstance(tool, Follower):
                    told = await tool.follow(event, message["until"] - time.time())
        except Exception as error:
            log.exception("an event could not be followed")
            return {"err": str(error) or repr(error), "status": 2}
        return {**told._asdict(), "status": 0}

    def _servers(self) -> dict[str, list[int]]:
        providers = {} if self._failure else self._mounted.providers
        return {name: list(getattr(provider, "process_ids", ())) for name, provider in providers.items()}


async def _with_heartbeat(tasks: list[asyncio.Task[Any]], send: Callable[[], None]) -> None:
    """Wait for the first of some tasks, and show the client meanwhile that this process lives."""
    while not any(task.done() for task in tasks):
        send()
        await asyncio.wait(tasks, timeout=HEARTBEAT_SECONDS, return_when=asyncio.FIRST_COMPLETED)


def _keep_log(path: str, workspace: str) -> None:
    """Exceptions alone, ours and asyncio's. Standard error goes to the same file."""
    handler = RotatingFileHandler(path, maxBytes=_MAX_LOG_BYTES, backupCount=1, encoding="utf-8", errors="replace")
    handler.setLevel(logging.ERROR)
    layout = "%(asctime)s pid %(process)d for %(workspace)r: %(message)s"
    handler.setFormatter(logging.Formatter(layout, defaults={"workspace": workspace}))
    logging.getLogger().addHandler(handler)


async def _main(descriptor: int, path: str, setup: list[Any]) -> None:
    daemon = Daemon(path, (setup[0], setup[1], setup[2]))
    os.chdir("/")
    _keep_log(os.path.join(os.path.dirname(path), address.LOG), setup[0])
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, daemon.stop)
    await daemon.serve(socket.socket(fileno=descriptor))


if __name__ == "__main__":
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    asyncio.run(_main(*json.loads(sys.argv[1])))
