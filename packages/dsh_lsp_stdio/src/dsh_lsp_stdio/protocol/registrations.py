"""What a server has registered since `initialize`: methods, and the files that it wants to hear of."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.disk import PACKAGE_FOLDERS, DiskChange
from dsh_lsp.kit.uris import path_of
from dsh_lsp.kit.workspace import is_inside

WATCHED_FILES = "workspace/didChangeWatchedFiles"
_MAX_REGISTRATIONS = 10_000


class _Watch(NamedTuple):
    base: str | None
    pattern: str
    kinds: int


class Registrations:
    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._methods: dict[str, tuple[str, list[_Watch]]] = {}
        self.outside_files: set[str] = set()
        self.outside_folders: set[str] = set()
        """What the server has ever asked to have watched beyond the workspace."""

    def __contains__(self, method: str) -> bool:
        return any(registered == method for registered, _ in self._methods.values())

    def register(self, params: Any) -> None:
        for item in params["registrations"]:
            watchers = item["registerOptions"]["watchers"] if item["method"] == WATCHED_FILES else ()
            if len(self._methods) < _MAX_REGISTRATIONS:
                self._methods[item["id"]] = item["method"], [self._watch(watcher) for watcher in watchers]

    def unregister(self, params: Any) -> None:
        for item in params.get("unregisterations") or params["unregistrations"]:  # LSP misspells the key
            self._methods.pop(item["id"], None)

    def matcher(self) -> Callable[[DiskChange], bool]:
        """Whether the server asked to hear of a change."""
        watches = [watch for _, watches in self._methods.values() for watch in watches]
        if not watches:
            return lambda change: False
        from wcmatch import glob  # slow to import, and most profiles never match

        flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB
        compiled = [(watch, glob.compile(watch.pattern, flags=flags, limit=0)) for watch in watches]

        def matches(change: DiskChange) -> bool:
            for watch, pattern in compiled:
                base = os.path.join(watch.base or self._root, "")
                if watch.kinds & (1 << (change.kind - 1)) and (
                    (change.path.startswith(base) and pattern.match(change.path[len(base) :]))
                    or (watch.base is None and pattern.match(change.path))
                ):
                    return True
            return False

        return matches

    def _watch(self, watcher: Any) -> _Watch:
        base, pattern = None, watcher["globPattern"]
        if isinstance(pattern, dict):
            uri, pattern = pattern["baseUri"], pattern["pattern"]
            base = path_of(uri if isinstance(uri, str) else uri["uri"])
        elif is_inside(pattern, self._root):  # the root is written as it is, though it may hold [ or {
            base, pattern = self._root, pattern[len(self._root) + 1 :]
        self._note(os.path.normpath(os.path.join(base or self._root, pattern)))
        return _Watch(base, str(pattern), int(watcher.get("kind") or 7))

    def _note(self, pattern: str) -> None:
        if is_inside(pattern, self._root) or len(self.outside_files) + len(self.outside_folders) > _MAX_REGISTRATIONS:
            return
        fixed = re.split(r"[*?{]", pattern)[0]
        folder = os.path.dirname(fixed)
        if os.path.basename(folder) in PACKAGE_FOLDERS:  # its own time shows an install
            self.outside_files.add(folder)
        elif fixed != pattern:
            self.outside_folders.add(folder)
        elif not any(f"{os.sep}{name}{os.sep}" in pattern for name in PACKAGE_FOLDERS):
            self.outside_files.add(pattern)
