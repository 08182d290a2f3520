"""Reading a file in order to search it."""

import errno
from typing import NamedTuple

from dsh_lsp.kit.files import read_bytes

_HEAD_BYTES = 8192
_NO_FILE = (errno.ENOENT, errno.ENOTDIR, errno.EINVAL, errno.EISDIR)


class Searchable(NamedTuple):
    """`text` is all that can be made out. A `fault` says why the places in it cannot be given."""

    text: str = ""
    utf8: bool = True
    fault: str = ""
    binary: bool = False
    readable: bool = True
    is_too_large: bool = False
    """Whether a higher limit would mend the fault."""

    def may_hide(self, word: str) -> bool:
        return bool(self.fault) and (not self.readable or word in self.text)


def read_searchable(path: str, limit: int) -> Searchable:
    """A file that is gone is empty."""
    try:
        data = read_bytes(path, limit)
    except OSError as error:
        if error.errno in _NO_FILE:
            return Searchable()
        is_too_large = error.errno == errno.EFBIG
        return Searchable(fault=str(error.strerror), binary=_is_binary(path), readable=False, is_too_large=is_too_large)
    if b"\0" in data[:_HEAD_BYTES]:
        return Searchable(data.replace(b"\0", b"").decode("utf-8", "replace"), False, "it is not UTF-8 text", True)
    text = data.decode("utf-8-sig", "replace")
    return Searchable(text, "\ufffd" not in text or text.count("\ufffd") == data.count(b"\xef\xbf\xbd"))


def _is_binary(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"\0" in file.read(_HEAD_BYTES)
    except OSError:
        return False
