"""The compiler's errors. rust-analyzer's own checks miss some, such as a path to a function that is gone."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.exchange import Exchange

_SHARE_OF_TIME = 0.4


class Compiler:
    """rust-analyzer is told to run `cargo check`, once after each change. That goes on if a call gives up."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._announced: int | None = None
        self._waited_for: object = None
        client.published.keeps = True

    def forget(self) -> None:
        self._announced = None

    @property
    def has_run(self) -> bool:
        progress = self._client.progress
        return self._announced is not None and progress.announcements > self._announced and not progress

    async def errors_beside(self, own: list[Any], exchange: Exchange) -> list[Any]:
        """Those on the lines of the queried file at which rust-analyzer has found none."""
        client = self._client
        if self._announced is None:
            self._announced = client.progress.announcements
            client.connection.notify("rust-analyzer/runFlycheck", {"textDocument": None})
        if self._waited_for is not exchange.context:  # once in a call, and not once for each file
            self._waited_for = exchange.context
            with suppress(TimeoutError):
                async with asyncio.timeout((exchange.patience - time.monotonic()) * _SHARE_OF_TIME):
                    await client.connection.until(lambda: self.has_run)
        if not self.has_run:
            exchange.warnings.append("`cargo check` has not finished, so errors may be missing; call again")
            return []
        await client.barrier("$/barrier", {})  # the last pushes follow the end of its progress
        taken = {item["range"]["start"]["line"] for item in own if item.get("severity") == 1}
        pushed = client.published.standing.get(exchange.path, ())
        errors = (item for item in pushed if item.get("severity") == 1 and item.get("source") != "rust-analyzer")
        return [item for item in errors if item["range"]["start"]["line"] not in taken]
