"""Whether files still hold what they held. One that was only touched is read once, and not at every check."""

import json
import os
import time
from collections.abc import Callable
from contextlib import closing, suppress

from dsh_lsp.disk import is_recent, stamp_of
from dsh_lsp.internal.cache import Area
from dsh_lsp.kit.files import replace_text


class Sameness:
    """For one pass over some files, with the verdicts of the pass before. It blocks, and must be closed."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._earlier: dict[str, list[object]] | None = None
        self._made: dict[str, list[object]] = {}
        """By path: the file's stamp, the digest that it was compared with, and the verdict."""

    def holds(self, path: str, digest: str, compare: Callable[[], bool]) -> bool:
        """`compare` reads the file, and says whether its content has that digest."""
        if self._earlier is None:
            self._earlier = self._saved()
        began, about = time.time_ns(), [stamp_of(path), digest]
        row = self._earlier.get(path)
        if row and row[:2] == about:
            self._made[path] = row
            return bool(row[2])
        verdict = compare()
        with suppress(OSError):
            if not is_recent(os.stat(path), began):
                self._made[path] = [*about, verdict]
        return verdict

    def close(self) -> None:
        if self._earlier is not None and not self._made.items() <= self._earlier.items():
            with suppress(OSError), closing(Area("compared", self._key)) as area:
                replace_text(area.path / "verdicts.json", json.dumps(self._made))

    def _saved(self) -> dict[str, list[object]]:
        try:
            with closing(Area("compared", self._key)) as area:
                return dict(json.loads((area.path / "verdicts.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}
