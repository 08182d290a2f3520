"""How much may be copied into the cache at once."""

import errno
import shutil
from pathlib import Path

MAX_COPIED_BYTES = 1 << 30
MAX_FILE_BYTES = 16 << 20
_BLOCK_BYTES = 4096


def size_on_disk(size: int) -> int:
    """A file takes whole blocks."""
    return -(-size // _BLOCK_BYTES) * _BLOCK_BYTES


class Room:
    """A copy takes no more than the limit, and leaves half of the free space to the user."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._free = folder.parent, shutil.disk_usage(folder).free
        self._taken = 0

    @property
    def left(self) -> int:
        """Of the limit."""
        return MAX_COPIED_BYTES - self._taken

    def take(self, size: int) -> None:
        """Call before a file is written. It raises `OSError`, its `strerror` the cause."""
        self._taken += size_on_disk(size)
        if self.left < 0:
            raise OSError(errno.EFBIG, f"they take more than the limit of {MAX_COPIED_BYTES >> 20} MB")
        if self._taken > self._free // 2:
            cause = f"they take more than half of the {self._free >> 20} MB of disk space left for {self._folder}"
            raise OSError(errno.ENOSPC, cause)
