"""The earlier texts of files, each kept once under the digest of its content, for all sessions. All of it blocks."""

import hashlib
import os
from collections.abc import Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path

from dsh_lsp.internal.cache import DAY, Area, Life, area_name, cache_folder, draft_folder
from dsh_lsp.kit.files import read_bytes
from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.states.room import MAX_FILE_BYTES, Room, size_on_disk

_PURPOSE, _LIFE = "texts", Life(2 * DAY, of_each_file=True)


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def keep_texts(paths: Collection[str], check: Checkpoint) -> dict[str, str]:
    """The digest of each file that can be read. If they do not all fit, it raises `OSError` and keeps none."""
    digests: dict[str, str] = {}
    if not paths:
        return digests
    with closing(Area(_PURPOSE, life=_LIFE)) as area, draft_folder() as draft:
        room, new = Room(draft), set[str]()
        for path in paths:
            check()
            try:
                content = read_bytes(path, MAX_FILE_BYTES)
            except OSError:
                continue
            digest = digests[path] = content_digest(content)
            if digest not in new and not _renewed(os.path.join(area.path, digest), len(content)):
                room.take(len(content))
                _write(os.path.join(draft, digest), content)
                new.add(digest)
        if new:
            _shrink(area.path, room.left)
        for digest in new:
            os.replace(os.path.join(draft, digest), os.path.join(area.path, digest))
    return digests


def renew_texts(digests: Iterable[str]) -> None:
    """Count them as used now."""
    with suppress(OSError), closing(Area(_PURPOSE, life=_LIFE)) as area:
        for digest in digests:
            with suppress(OSError):
                os.utime(os.path.join(area.path, digest))


class KeptTexts:
    """A text may be gone, as the cache may be deleted and the least used make room."""

    def __init__(self) -> None:
        self._folder = os.path.join(cache_folder(), area_name(_PURPOSE))

    def size_of(self, digest: str) -> int | None:
        try:
            return os.path.getsize(os.path.join(self._folder, digest)) if digest else None
        except OSError:
            return None

    def read(self, digest: str) -> bytes | None:
        try:
            content = read_bytes(os.path.join(self._folder, digest), MAX_FILE_BYTES)
        except OSError:
            return None
        return content if content_digest(content) == digest else None


def _renewed(path: str, size: int) -> bool:
    """Whether it is there, and whole."""
    try:
        os.utime(path)
        return os.path.getsize(path) == size
    except OSError:
        return False


def _write(path: str, content: bytes) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)


def _shrink(folder: Path, limit: int) -> None:
    """Those that were used least recently go first."""
    texts = []
    for path in folder.glob("[!.]*"):
        with suppress(OSError):
            status = path.stat()
            texts.append((status.st_mtime_ns, size_on_disk(status.st_size), path))
    total = sum(size for _, size, _ in texts)
    for _, size, path in sorted(texts) if total > limit else ():
        path.unlink(missing_ok=True)
        if (total := total - size) <= limit:
            break
