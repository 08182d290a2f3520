"""An edit as git's binary patch, which says what to keep by its offsets alone, and so quotes nothing of the file.

The instructions are those of gitformat-pack(5), under "Deltified representation".
"""

import base64
import string
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dsh_tool_lsp.states.git import blob_id

_COPY = b"\xff"  # with all four bytes of the offset, and all three of the size
_MAX_COPIED, _MAX_INSERTED, _MAX_ON_A_LINE = 0xFFFFFF, 127, 52


class Piece(NamedTuple):
    """A stretch of a file, before the edit and after it."""

    old: bytes
    new: bytes


def binary_patch(pieces: Sequence[Piece]) -> str:
    """What follows a file's head in a patch. It fits only the file as it was, and `git apply -R` undoes it."""
    old, new = b"".join(each.old for each in pieces), b"".join(each.new for each in pieces)
    forth, back = _delta(pieces), _delta([Piece(each.new, each.old) for each in pieces])
    return f"index {blob_id(old)}..{blob_id(new)}\nGIT binary patch\n{_hunk(forth)}{_hunk(back)}"


def binary_deletion(content: bytes) -> str:
    """The same for a file that goes. It cannot be undone, as that would take the content."""
    return f"index {blob_id(content)}..{'0' * 40}\nGIT binary patch\n{_hunk(b'', 'literal')}"


def _delta(pieces: Sequence[Piece]) -> bytes:
    delta = bytearray([*_size(sum(len(each.old) for each in pieces)), *_size(sum(len(each.new) for each in pieces))])
    offset = 0
    for old, new in pieces:
        if old == new:
            for start in range(0, len(old), _MAX_COPIED):
                size = min(len(old) - start, _MAX_COPIED)
                delta += _COPY + (offset + start).to_bytes(4, "little") + size.to_bytes(3, "little")
        else:
            for part in _parts(new, _MAX_INSERTED):
                delta += bytes([len(part)]) + part
        offset += len(old)
    return bytes(delta)


def _size(number: int) -> Iterator[int]:
    """Seven bits at a time, the lowest first."""
    while number > 0x7F:
        yield number & 0x7F | 0x80
        number >>= 7
    yield number


def _hunk(data: bytes, kind: str = "delta") -> str:
    """Each line begins with a letter for the number of its bytes."""
    letters = string.ascii_uppercase + string.ascii_lowercase
    parts = _parts(zlib.compress(data), _MAX_ON_A_LINE)
    lines = (f"{letters[len(part) - 1]}{base64.b85encode(part, pad=True).decode()}\n" for part in parts)
    return f"{kind} {len(data)}\n{''.join(lines)}\n"


def _parts(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]
