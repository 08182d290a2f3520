"""Noticing every change on disk that finished before a request was made, and searching the files as they are."""

from dsh_lsp.disk.listing import ProjectFiles
from dsh_lsp.disk.moment import at_end_of_moment, one_moment, this_moment
from dsh_lsp.disk.search import Hit, Matches, Miss
from dsh_lsp.disk.tree import PACKAGE_FOLDERS, DiskChange, Kind, is_recent, stamp_from, stamp_of
from dsh_lsp.disk.watcher import Disk, Feed

__all__ = [
    "PACKAGE_FOLDERS",
    "Disk",
    "DiskChange",
    "Feed",
    "Hit",
    "Kind",
    "Matches",
    "Miss",
    "ProjectFiles",
    "at_end_of_moment",
    "is_recent",
    "one_moment",
    "stamp_from",
    "stamp_of",
    "this_moment",
]
