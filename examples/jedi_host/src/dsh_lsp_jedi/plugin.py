"""The plugin `lsp-jedi`, and its provider."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from dsh_lsp import ErrorCode, Hover, Locations, LspError, Operation, Query, Server, hookimpl


class JediProvider:
    """Jedi blocks and is not safe for two threads, so queries take turns on one thread of its own."""

    def __init__(self) -> None:
        from dsh_lsp_jedi.navigator import Navigator  # only a mount that uses Jedi pays for importing it

        self._navigator = Navigator()
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def query(self, query: Query) -> Locations | Hover:
        if query.operation is Operation.IMPLEMENTATION:
            raise LspError(ErrorCode.UNSUPPORTED_OPERATION, "Jedi has no goToImplementation; use findReferences")
        return await asyncio.wrap_future(self._thread.submit(self._navigator.answer, query))

    async def aclose(self) -> None:
        self._navigator.closing = True
        await asyncio.to_thread(self._thread.shutdown, cancel_futures=True)


@hookimpl
def dsh_lsp_provider(server: Server) -> JediProvider | None:
    return JediProvider() if server.host == "jedi" else None
