"""Noticing every change on disk that finished before a request was made, and searching the files as they are."""

from dsh_lsp.disk.search import Found, Hit, Miss
from dsh_lsp.disk.tree import PACKAGE_FOLDERS, Change, Kind, stamp_of
from dsh_lsp.disk.watcher import Disk, Feed

__all__ = ["PACKAGE_FOLDERS", "Change", "Disk", "Feed", "Found", "Hit", "Kind", "Miss", "stamp_of"]
