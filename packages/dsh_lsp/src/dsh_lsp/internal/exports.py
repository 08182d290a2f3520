"""An export is a commit's files in a folder of our cache. A server that works there must know what it stands for."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.internal.cache import cache_folder
from dsh_lsp.kit.files import replace_text
from dsh_lsp.kit.workspace import is_inside

PURPOSE = "export"
_RECORD = "export.json"


class Export(NamedTuple):
    origin: str
    """The top of the working tree."""
    copy: str
    is_of_own_history: bool
    """Whether the commit leads to `HEAD`. Any other may be a stranger's, and does not share the project's trust."""
    moved: Mapping[str, str] | None = None
    """For the export of a change: where it has each file and folder that moves, by the working tree's paths."""

    def destination(self, path: str) -> str:
        """Where it has a file or a folder of the working tree. A folder of which something is left has not moved."""
        copy = self.in_copy(path)
        return (
            self.in_copy(self.moved[path]) if self.moved and path in self.moved and not os.path.exists(copy) else copy
        )

    def in_copy(self, path: str) -> str:
        return _moved(path, self.origin, self.copy)

    def in_origin(self, path: str) -> str:
        return _moved(path, self.copy, self.origin)

    def record(self, area: Path) -> None:
        """The export counts as whole from then on."""
        replace_text(area / _RECORD, json.dumps(self))


def recorded_in(area: Path) -> Export | None:
    try:
        return Export(*json.loads((area / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def export_of(workspace: Path) -> Export | None:
    """None for an ordinary workspace."""
    for folder in workspace.parents:
        if folder.name.startswith(f"{PURPOSE}-") and folder.parent == cache_folder():
            return recorded_in(folder)
    return None


def _moved(path: str, old: str, new: str) -> str:
    return new + path[len(old) :] if path == old or is_inside(path, old) else path
