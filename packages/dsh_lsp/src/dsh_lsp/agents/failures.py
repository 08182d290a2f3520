"""A failure of the hooks themselves: it is logged each time, and told once for each cause."""

import os
import re
import sys
import time
import zlib
from contextlib import suppress

from dsh_lsp.daemon.address import LOG, Unavailable, sockets_folder
from dsh_lsp.internal.paths import private_folder

_CHANGING = re.compile(r"[\da-f]{8,}|\d+")  # a process id, a size, the name of a temporary file
_MARK_SECONDS = 30 * 24 * 3600


def log_failure(program: str, cause: str) -> None:
    line = f"{time.strftime('%Y-%m-%d %H:%M:%S')} hook {program!r}: {cause[:1000]!r}"
    print(f"dsh-lsp: {line}", file=sys.stderr)
    with suppress(Unavailable, OSError), open(os.path.join(sockets_folder(create=True), LOG), "a") as log:
        print(line, file=log)


def is_news(listener: str, cause: str) -> bool | None:
    """Whether a listener hears of it for the first time. None if that cannot be kept anywhere.

    Its mark is an empty file, for which even a full disk mostly has room.
    """
    name = "-".join(f"{zlib.crc32(ascii(each).encode()):08x}" for each in (listener, _CHANGING.sub("", cause)))
    places = os.environ.get("XDG_RUNTIME_DIR", ""), os.environ.get("TMPDIR", ""), "/tmp"
    for place in filter(os.path.isdir, places):
        with suppress(OSError):
            return _marked(private_folder(place, "dsh-lsp-told", create=True), name)
    return None


def _marked(folder: str, name: str) -> bool:
    """False if the mark is there already."""
    if os.path.exists(os.path.join(folder, name)):
        return False
    for each in os.scandir(folder):
        if each.stat().st_mtime < time.time() - _MARK_SECONDS:
            os.unlink(each)
    open(os.path.join(folder, name), "w").close()
    return True
