"""LSP's base protocol: JSON messages to bytes and back, with no I/O."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_HEADER_BYTES = 8192
_NAME = b"content-length:"
_HEADER_START = re.compile(_NAME, re.IGNORECASE)
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_LENGTH = re.compile(rb"[ \t]*(\d{1,18})[ \t]*\r?\n")
_ENCODER = json.JSONEncoder(separators=(",", ":"))


class FramingError(Exception):
    """The stream cannot be read any further."""


def encode(message: Any) -> bytes:
    body = _ENCODER.encode(message).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class FrameReader:
    """Takes a stream in pieces of any size. Whatever stands between frames, such as a banner, is skipped."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._buffer = bytearray()
        self._length: int | None = None

    @property
    def buffered(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> Iterator[Any]:
        """Yield each message that `data` completes."""
        self._buffer += data
        while True:
            if self._length is None:
                self._length = self._take_header()
            if self._length is None or len(self._buffer) < self._length:
                return
            body = self._buffer[: self._length].decode("utf-8", "replace")
            del self._buffer[: self._length]
            self._length = None
            try:
                message = json.loads(body)
            except RecursionError:
                raise FramingError("a message that is nested too deeply") from None
            except ValueError as error:
                raise FramingError(f"a message that is not JSON ({error}): {body[:80]}") from None
            yield message

    def _take_header(self) -> int | None:
        start = _HEADER_START.search(self._buffer)
        if start is None:
            del self._buffer[: -len(_NAME)]
            return None
        del self._buffer[: start.start()]
        end = _HEADER_END.search(self._buffer, 0, MAX_HEADER_BYTES)
        if end is None:
            if len(self._buffer) >= MAX_HEADER_BYTES:
                raise FramingError(f"a header of more than {MAX_HEADER_BYTES} bytes")
            return None
        declared = _LENGTH.match(self._buffer, len(_NAME))
        if declared is None:
            raise FramingError("a Content-Length that is not a number of bytes")
        length = int(declared[1])
        if length > self._max_bytes:
            raise FramingError(f"a message of {length} bytes, over maxMessageBytes ({self._max_bytes})")
        del self._buffer[: end.end()]
        return length
