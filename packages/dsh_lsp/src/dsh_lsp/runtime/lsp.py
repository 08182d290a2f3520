"""The seam itself: it routes a request, holds the provider to the deadline, and checks the result."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from dsh_lsp.config.merge import Config
from dsh_lsp.disk import Disk
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.routing import language_of, no_server
from dsh_lsp.kit.workspace import find_workspace
from dsh_lsp.model.ports import OF_EVERY_PROVIDER, Context, Operation, Provider, Tool, discard
from dsh_lsp.model.requests import (
    Diagnostics,
    InFile,
    InWorkspace,
    R,
    Request,
)
from dsh_lsp.model.results import Hover, Locations
from dsh_lsp.model.timing import CallTime
from dsh_lsp.model.values import Position, Server, Source
from dsh_lsp.runtime.adapter import Adapter
from dsh_lsp.runtime.source import read_source

log = logging.getLogger(__name__)

# A provider's own timeout says more than ours, so it gets a moment to arrive first.
_DEADLINE_GRACE = 0.1


def forked() -> LspError:
    return LspError(ErrorCode.DISPOSED, "this mount belongs to the process that was forked; mount again in the child")


class Lsp:
    """What `mount` yields. `workspace` is resolved; `tools` is empty when no server is enabled."""

    def __init__(self, config: Config, providers: Mapping[str, Provider]) -> None:
        self.workspace: Path = config.workspace
        self.servers: Mapping[str, Server] = {server.name: server for server in config.servers}
        self.tools: tuple[Tool, ...] = ()
        self.waiting = config.waiting
        self.disk = Disk(config.max_document_bytes)
        self._config = config
        self._prefix = os.path.join(config.workspace, "")
        self._providers = providers
        self._adapters: dict[str, Adapter] = {}
        self._running: set[asyncio.Timeout] = set()
        self._closed = False
        self._pid = os.getpid()

    def server_for(self, path: str | PathLike[str]) -> Server | None:
        """The server that is given a file."""
        path = os.fspath(path)
        if not path.startswith(self._prefix):  # a search asks this of every file, and joining is most of the cost
            path = os.path.join(self.workspace, path)
        return self._config.server_for(os.path.normpath(path))

    def read(
        self, path: str | PathLike[str], *, workspace: str | PathLike[str] | None = None, outside: bool = False
    ) -> Source:
        """Read a file of the mounted workspace, or of the one named. With `outside` the caller vouches for any file."""
        self._check_open()
        root = self.workspace if workspace is None else find_workspace(workspace, ErrorCode.INVALID_ARGUMENT)
        name = os.fspath(path)
        written = os.path.normpath(os.path.join(root, name))
        route = self._route(written, name, for_diagnostics=True)
        language = language_of(route, written) or ""
        source = read_source(root, name, language, self._config.max_document_bytes, outside=outside)
        real = str(source.path)
        if real != written and (self._checker_of(real) is not route or language_of(route, real) != language):
            return self.read(source.path, workspace=root, outside=outside)  # a symlink stands for its target
        return source

    def offers(self, server: Server, kind: type[Request[Any]]) -> bool:
        """Whether a server's host takes a class of request. The server itself may still lack the operation."""
        return self._adapter(server).offers(kind)

    async def query(
        self,
        operation: Operation | str,
        source: Source,
        position: Position,
        *,
        timeout: float = 55.0,
        report: Callable[[str], None] | None = None,
    ) -> Locations | Hover:
        """`ask`, for the four operations by name."""
        self._check_open()
        try:
            request: Request[Locations | Hover] = OF_EVERY_PROVIDER[Operation(operation)](source, position)
        except ValueError:
            message = f"operation must be one of {', '.join(Operation)}, not {operation!r}"
            raise LspError(ErrorCode.INVALID_ARGUMENT, message) from None
        return await self.ask(request, timeout=timeout, report=report)

    async def ask(
        self,
        request: Request[R],
        *,
        timeout: float = 55.0,
        report: Callable[[str], None] | None = None,
        call: CallTime | None = None,
    ) -> R:
        """Ask the request's server, and answer or raise `LspError` within `timeout` seconds.

        `call` is for a request that is only a step of a longer call.
        """
        self._check_open()
        server, call = self._addressee(request), call or CallTime(time.monotonic(), timeout)
        limit = asyncio.timeout(timeout + _DEADLINE_GRACE)
        try:
            async with limit:
                self._running.add(limit)
                context = Context(time.monotonic() + timeout, report or discard, call=call)
                return await self._adapter(server).answer(request, context)
        except LspError:
            raise
        except Exception as error:
            self._check_open()
            if limit.expired():
                message = f'server "{server.name}" gave no answer in {call.waited:.3g} s; call again'
                raise LspError(ErrorCode.TIMEOUT, message) from None
            log.debug("the provider raised", exc_info=True)
            message = f'the host "{server.host}" of server "{server.name}" raised {type(error).__name__}: {error}'
            raise LspError(ErrorCode.SERVER_FAILED, message) from error
        finally:
            self._running.discard(limit)

    def _adapter(self, server: Server) -> Adapter:
        if server.name not in self._adapters:
            self._adapters[server.name] = Adapter(self._providers[server.name], server, self._config.max_document_bytes)
        return self._adapters[server.name]

    def _addressee(self, request: object) -> Server:
        if isinstance(request, InFile):
            return self._route(str(request.source.path), for_diagnostics=isinstance(request, Diagnostics))
        if not isinstance(request, InWorkspace):
            raise LspError(ErrorCode.INVALID_ARGUMENT, f"{request!r:.80} is not one of dsh_lsp.model.requests")
        if request.server not in self.servers:
            raise LspError(ErrorCode.UNAVAILABLE, f'no server "{request.server}" is enabled')
        return self.servers[request.server]

    def _checker_of(self, path: str) -> Server | None:
        linters = (each for each in self.servers.values() if each.only_diagnostics and language_of(each, path))
        return self.server_for(path) or next(linters, None)

    def _route(self, path: str, name: str | None = None, *, for_diagnostics: bool) -> Server:
        if server := self._checker_of(path):
            if for_diagnostics or not server.only_diagnostics:
                return server
            message = f'{name or path} has only server "{server.name}", which is set to give only diagnostics'
            raise LspError(ErrorCode.UNAVAILABLE, f"{message}. Use text search, or add a server to lsp.json")
        if not self.servers:
            raise self.unavailable()
        served = ", ".join(sorted([*self._config.routes, *self._config.named]))
        message = f"no language server is configured for {name or path}; the extensions served are {served}"
        cure = self._waiting_servers() or "Use text search, or add a server to lsp.json"
        raise LspError(ErrorCode.UNAVAILABLE, f"{message}. {cure}")

    def unavailable(self) -> LspError:
        """Why there is no server at all."""
        return LspError(ErrorCode.UNAVAILABLE, self._waiting_servers() or no_server(self.workspace))

    def _waiting_servers(self) -> str:
        return "\n".join(str(each) for each in self.waiting if each.is_server)

    def _check_open(self) -> None:
        if os.getpid() != self._pid:
            raise forked()
        if self._closed:
            raise LspError(ErrorCode.DISPOSED, "the language servers were shut down; mount them again")

    def _dispose(self) -> None:
        """Fail the requests that are running, and all later ones."""
        self._closed = True
        for limit in self._running:
            if not limit.expired():
                limit.reschedule(0)
