"""JSON-RPC over frames: ids, futures and cancellation. What the messages mean is not known here."""

import asyncio
import itertools
import logging
import time
from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from dsh_lsp_stdio.wire.framing import FrameReader, FramingError, encode

log = logging.getLogger(__name__)

METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603


class ResponseError(Exception):
    """An error as the answer to a request, in either direction."""

    def __init__(self, code: object, message: str) -> None:
        super().__init__(f"{message[:2000]} (code {code!s:.20})")
        self.code = code
        self.message = message


class ConnectionLost(Exception):
    """Nothing more will be answered. The text completes "the server ..."."""

    def __init__(self, cause: str, *, malformed: bool = False) -> None:
        super().__init__(cause)
        self.cause = cause
        self.malformed = malformed


class Refused(ConnectionLost):
    """The process was not started, and would not be on another try."""


class Connection:
    """`handlers`, by method, get the params of the peer's notifications and requests, and return the results."""

    def __init__(
        self, write: Callable[[bytes], None], handlers: Mapping[str, Callable[[Any], Any]], max_bytes: int, name: str
    ) -> None:
        self._write = write
        self._handlers = handlers
        self._name = name
        self._decoder = FrameReader(max_bytes)
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count(1)
        self._outbox: list[bytes] = []
        self._pending: dict[int, asyncio.Future[Any]] = {}
        self._activity = asyncio.Event()
        self._mishandled: set[str] = set()
        self.cancelled: set[int] = set()
        """Requests that were cancelled and have had no answer yet."""
        self.heard_at = time.monotonic()
        self.lost: ConnectionLost | None = None

    def notify(self, method: str, params: Any = None) -> None:
        """Leaves with the next request, or when the loop next turns."""
        self._send({"method": method} if params is None else {"method": method, "params": params})

    async def request(self, method: str, params: Any = None, *, cancellable: bool = True) -> Any:
        """If the caller is cancelled, so is a `cancellable` request; any other is left to finish unheard."""
        self.check()
        number = next(self._ids)
        answer = self._pending[number] = self._loop.create_future()
        self._send({"id": number, "method": method} | ({} if params is None else {"params": params}))
        self.flush()
        try:
            return await answer
        finally:
            del answer  # else its exception and this frame would hold each other
            if self._pending.pop(number, None) is not None and cancellable:
                self.cancelled.add(number)
                self.notify("$/cancelRequest", {"id": number})

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for a condition that only the peer's messages can bring about."""
        while not condition():
            self.check()
            self._activity.clear()
            await self._activity.wait()

    def wake(self) -> None:
        """Have `until` look again, for a cause other than a message."""
        self._activity.set()

    def flush(self) -> None:
        data = b"".join(self._outbox)
        self._outbox.clear()
        if data and not self.lost:
            self._write(data)

    def receive(self, data: bytes) -> None:
        if self.lost:
            return
        try:
            for message in self._decoder.feed(data):
                self._log("from", message)
                if isinstance(message, dict):
                    self._dispatch(message)
        except FramingError as error:
            self.lose(ConnectionLost(f"sent {error}", malformed=True))
        self.heard_at = time.monotonic()
        self._activity.set()

    def lose(self, reason: ConnectionLost) -> None:
        """Fail every request, now and later. The first reason stands."""
        self.lost = self.lost or copy(reason)
        self.cancelled.clear()
        while self._pending:
            _, answer = self._pending.popitem()
            if not answer.done():
                answer.set_exception(copy(self.lost))
        self._activity.set()

    def check(self) -> None:
        """Raise if the connection is lost. `lost` itself is never raised: its traceback would hold every caller."""
        if self.lost:
            raise copy(self.lost)

    def _send(self, message: dict[str, Any]) -> None:
        self._log("to", message)
        if not self._outbox:
            self._loop.call_soon(self.flush)
        self._outbox.append(encode({"jsonrpc": "2.0", **message}))

    def _dispatch(self, message: dict[str, Any]) -> None:
        method, number = message.get("method"), message.get("id")
        if isinstance(method, str):
            outcome = self._serve(method, message.get("params"))
            if isinstance(number, int | str):
                self._send({"id": number, **outcome})
        elif type(number) is int:
            self.cancelled.discard(number)
            answer = self._pending.pop(number, None)
            if answer is None or answer.done():
                return
            error = message.get("error")
            if isinstance(error, dict):
                answer.set_exception(ResponseError(error.get("code"), str(error.get("message"))))
            elif error is not None:
                answer.set_exception(ResponseError(None, str(error)))
            else:
                answer.set_result(message.get("result"))

    def _serve(self, method: str, params: Any) -> dict[str, Any]:
        if method not in self._handlers:
            return {"error": {"code": METHOD_NOT_FOUND, "message": "method not found"}}
        try:
            return {"result": self._handlers[method](params)}
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
            if method not in self._mishandled:
                self._mishandled.add(method)
                log.warning('server "%s" sent a %s that could not be handled: %.200r', self._name, method, error)
            log.debug("its handler raised", exc_info=True)
            return {"error": {"code": INVALID_PARAMS, "message": "the params have the wrong shape"}}

    def _log(self, direction: str, message: object) -> None:
        log.debug("%s %s: %.2000s", direction, self._name, message)
