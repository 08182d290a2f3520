"""The fast way on Linux: the kernel says which folders to look at.

It queues an event before the call that caused it returns, so draining the queue misses no finished change.
"""

import errno
import logging
import os
import re
import select
import sys
from collections.abc import Iterator
from contextlib import suppress

from inotify_simple import INotify, flags

from dsh_lsp.disk.sweep import Sweep
from dsh_lsp.disk.tree import DiskChange, Tree
from dsh_lsp.kit.files import peek

assert sys.platform == "linux"

log = logging.getLogger(__name__)

_ENTRY_EVENTS = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO
_CONTENT_EVENTS = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
_SELF_EVENTS = flags.DELETE_SELF | flags.MOVE_SELF
_MASK = _ENTRY_EVENTS | _CONTENT_EVENTS | _SELF_EVENTS | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK
# Only this kernel can change a file on these. Any other may be shared between machines, and is swept.
_LOCAL = re.compile(
    r"ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|jfs|reiserfs|nilfs2|(tmp|ram|root)fs|overlay|vfat|exfat|ntfs3|"
    r"squashfs|erofs|iso9660"
)
_LINKS_CHECKED_IN_PLACE = 200


def is_local(root: str, mounts: str) -> bool:
    """Whether `root` and all below it are on local file systems, by the text of /proc/self/mounts."""
    inside, holder = os.path.join(root, ""), ("", "")
    for fields in (line.split(" ") for line in mounts.split("\n") if line.count(" ") > 2):
        point = os.path.join(re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), fields[1]), "")
        if inside.startswith(point) and len(point) >= len(holder[0]):
            holder = point, fields[2]
        elif point.startswith(inside) and not _LOCAL.fullmatch(fields[2]):
            return False
    return bool(_LOCAL.fullmatch(holder[1]))


class Inotify(Sweep):
    """One descriptor for a workspace. It turns into a sweep where inotify cannot serve."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.tree = Tree(root, self._watch, self._unwatch)
        self._paths: dict[int, str] = {}
        self._watches: dict[str, int] = {}
        self._inotify: INotify | None = None
        self._poll = select.poll()
        if is_local(root, peek("/proc/self/mounts") or ""):
            with suppress(OSError):  # at the limit of instances
                self._inotify = INotify(nonblocking=True)
                self._poll.register(self._inotify)

    @property
    def has_events(self) -> bool:
        return self._inotify is not None

    def is_quiet(self) -> bool:
        return (
            self.tree.root in self._watches
            and not self.suspects
            and not self._poll.poll(0)
            and len(self.tree.links) <= _LINKS_CHECKED_IN_PLACE
            and not self.tree.moved_links()
            and not self.tree.root_moved()
        )

    def changes(self) -> Iterator[DiskChange]:
        shallow, deep = self._drain()
        shallow |= self.take_suspects()
        if self.tree.root in deep or self.tree.root not in self._watches or self.tree.root_moved():
            yield from self.tree.sweep()
            return
        # Parents go first: a folder that is gone is forgotten before it would be visited.
        for path in sorted(shallow | deep | self.tree.moved_links()):
            yield from self.tree.revisit(path, deep=path in deep)

    def close(self) -> None:
        if self._inotify:
            self._inotify.close()
        self._inotify = None
        self.tree.detach()
        self._paths.clear()
        self._watches.clear()

    def _drain(self) -> tuple[set[str], set[str]]:
        """The folders whose entries changed, and those that may be other folders than they were."""
        shallow: set[str] = set()
        deep: set[str] = set()
        for event in self._inotify.read(timeout=0) if self._inotify else ():
            path = self._paths.get(event.wd)
            if event.mask & flags.Q_OVERFLOW:
                deep.add(self.tree.root)
            elif path and event.name:
                shallow.add(path)
                if event.mask & flags.ISDIR:
                    deep.add(os.path.join(path, event.name))
            elif path:
                deep.add(path)
        return shallow, deep

    def _watch(self, path: str) -> None:
        """Called before a folder is listed, so that no entry falls between the listing and the events."""
        if self._inotify is None:
            return
        try:
            watch = self._inotify.add_watch(path, _MASK)
        except OSError as error:
            self._unwatch(path)
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES, errno.ENAMETOOLONG):
                log.debug("inotify cannot watch %s (%s); sweeping instead", path, error)
                self.close()
            return
        if self._watches.get(path) != watch:
            self._unwatch(path)
        self._watches[path], self._paths[watch] = watch, path

    def _unwatch(self, path: str) -> None:
        watch = self._watches.pop(path, -1)
        if self._inotify and self._paths.get(watch) == path:  # else it moved, and serves its new name
            del self._paths[watch]
            with suppress(OSError):
                self._inotify.rm_watch(watch)
