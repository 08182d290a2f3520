"""`mount`, for a program with no event loop of its own, or with one that it must not touch."""

import asyncio
import atexit
import os
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from os import PathLike
from typing import Any, TypeVar

import dsh_lsp
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.loops import new_loop
from dsh_lsp.model.ports import Operation, ToolResult
from dsh_lsp.model.requests import R, Request
from dsh_lsp.model.results import Hover, Locations
from dsh_lsp.model.values import Position, Source
from dsh_lsp.runtime.lsp import forked

__all__ = ["Lsp", "Tool", "mount"]

T = TypeVar("T")
Report = Callable[[str], None]

_REAPING_SECONDS = 0.2


class _Loop:
    """A thread whose event loop holds one mount."""

    def __init__(self, mounting: AbstractAsyncContextManager[dsh_lsp.Lsp]) -> None:
        self.mounted: Future[dsh_lsp.Lsp] = Future()
        self._loop = new_loop()
        self._lock = threading.Lock()
        self._closed = False
        self._pid = os.getpid()
        self._leave = asyncio.Event()
        self._calls: set[Future[Any]] = set()
        self._holding = self._loop.create_task(self._hold(mounting))
        self._earlier = set(threading.enumerate())
        self._ended = threading.Event()
        self.thread = threading.Thread(target=self._run, name="dsh-lsp", daemon=True)

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        """Ctrl-C cancels the work."""
        if os.getpid() != self._pid:  # the loop's thread is not here, and the lock may have been copied held
            work.close()
            raise forked()
        with self._lock:
            if self._closed:
                work.close()
                raise LspError(ErrorCode.DISPOSED, "the language servers were shut down; mount them again")
            future = asyncio.run_coroutine_threadsafe(work, self._loop)
            self._calls.add(future)
        try:
            return future.result()
        finally:
            future.cancel()
            with self._lock:
                self._calls.discard(future)

    def close(self) -> None:
        """A Ctrl-C in here has the servers killed, and is raised once they are gone."""
        if os.getpid() != self._pid or not self.thread.is_alive():
            return
        with self._lock:
            self._closed = True
        try:
            self._signal(self._leave.set)
            self._ended.wait()
        except BaseException:
            self._signal(self._holding.cancel)
            self._ended.wait()
            raise
        finally:
            self.thread.join()
            for thread in set(threading.enumerate()) - self._earlier:
                if "waitpid" in thread.name:  # asyncio's own, which ends a moment after its child
                    thread.join(_REAPING_SECONDS)

    def _signal(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the loop has ended already
            self._loop.call_soon_threadsafe(action)

    def _run(self) -> None:
        try:
            # Closing the runner starts a thread, which an interpreter that is exiting refuses.
            with suppress(RuntimeError), asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(asyncio.wait([self._holding]))
        finally:
            self._ended.set()

    async def _hold(self, mounting: AbstractAsyncContextManager[dsh_lsp.Lsp]) -> None:
        try:
            async with mounting as lsp:
                self.mounted.set_result(lsp)
                await self._leave.wait()
        except BaseException as error:
            if not self.mounted.done():
                self.mounted.set_exception(error)
        with self._lock:  # other threads' calls now end with LSP_DISPOSED
            calls = list(self._calls)
        await asyncio.gather(*map(asyncio.wrap_future, calls), return_exceptions=True)


class Tool:
    """As `dsh_lsp.Tool`, with a plain `call`."""

    def __init__(self, tool: dsh_lsp.Tool, loop: _Loop) -> None:
        self.name, self.description, self.parameters = tool.name, tool.description, tool.parameters
        self._tool, self._loop = tool, loop

    def call(
        self,
        arguments: Mapping[str, Any],
        *,
        workspace: str | PathLike[str] | None = None,
        report: Report | None = None,
    ) -> ToolResult:
        """`report` is called on the mount's thread."""
        try:
            return self._loop.call(self._tool.call(arguments, workspace=workspace, report=report))
        except LspError as error:
            return ToolResult(str(error), True, {"error": {"code": error.code.value, "message": error.message}})


class Lsp:
    """As `dsh_lsp.Lsp`, with plain methods. Any thread may call them."""

    def __init__(self, lsp: dsh_lsp.Lsp, loop: _Loop) -> None:
        self.workspace, self.servers, self.read = lsp.workspace, lsp.servers, lsp.read
        self.tools = tuple(Tool(tool, loop) for tool in lsp.tools)
        self._lsp, self._loop = lsp, loop

    def query(
        self,
        operation: Operation | str,
        source: Source,
        position: Position,
        *,
        timeout: float = 55.0,
        report: Report | None = None,
    ) -> Locations | Hover:
        return self._loop.call(self._lsp.query(operation, source, position, timeout=timeout, report=report))

    def ask(self, request: Request[R], *, timeout: float = 55.0, report: Report | None = None) -> R:
        return self._loop.call(self._lsp.ask(request, timeout=timeout, report=report))


@contextmanager
def mount(
    workspace: str | PathLike[str] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    plugins: Iterable[object] = (),
    project_config: bool = True,
) -> Iterator[Lsp]:
    """Leaving the block, in any way, ends every server and thread. So does the interpreter's exit."""
    loop = _Loop(dsh_lsp.mount(workspace, config=config, plugins=plugins, project_config=project_config))
    loop.thread.start()
    atexit.register(loop.close)  # any later, the thread would no longer run
    try:
        yield Lsp(loop.mounted.result(), loop)
    finally:
        atexit.unregister(loop.close)
        loop.close()
