"""Mounts a folder as a Mac would show it: a name is found in any case and Unicode form. No events come from it.

It takes the folder and the mount point, prints a line once it serves, and unmounts on SIGTERM.
"""

import os
import sys
from pathlib import Path
from unicodedata import normalize

import fuse

_FIELDS = [f"st_{each}" for each in ("mode", "ino", "nlink", "uid", "gid", "size", "atime", "mtime", "ctime")]


class Disk(fuse.Operations):
    def __init__(self, store):
        self._store = Path(store)

    def _found(self, path):
        found = self._store
        for wanted in Path(path).parts[1:]:
            entries = found.iterdir() if found.is_dir() else ()
            key = normalize("NFD", wanted).lower()
            found = next((each for each in entries if normalize("NFD", each.name).lower() == key), found / wanted)
        return found

    def init(self, path):
        print(flush=True)

    def getattr(self, path, fh=None):
        status = self._found(path).lstat()
        return {name: getattr(status, name) for name in _FIELDS}

    def readdir(self, path, fh):
        return os.listdir(self._found(path))

    def mkdir(self, path, mode):
        self._found(path).mkdir(mode)

    def rmdir(self, path):
        self._found(path).rmdir()

    def unlink(self, path):
        self._found(path).unlink()

    def chmod(self, path, mode):
        self._found(path).chmod(mode)

    def rename(self, old, new):
        source, target = self._found(old), self._found(new)
        source.rename(source.with_name(Path(new).name) if source == target else target)

    def truncate(self, path, length, fh=None):
        os.truncate(self._found(path), length)

    def create(self, path, mode, fi=None):
        return os.open(self._found(path), os.O_CREAT | os.O_RDWR, mode)

    def open(self, path, flags):
        return os.open(self._found(path), flags)

    def read(self, path, size, offset, fh):
        return os.pread(fh, size, offset)

    def write(self, path, data, offset, fh):
        return os.pwrite(fh, data, offset)

    def release(self, path, fh):
        os.close(fh)


if __name__ == "__main__":
    timeouts = dict.fromkeys(("attr_timeout", "entry_timeout"), 0)
    fuse.FUSE(Disk(sys.argv[1]), sys.argv[2], foreground=True, use_ino=True, nothreads=True, **timeouts)
