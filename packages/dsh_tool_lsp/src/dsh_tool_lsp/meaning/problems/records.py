"""The problems that a commit had, as one server found them. They are saved in our cache, for any later process."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from dsh_lsp import Problem, Server
from dsh_lsp.internal.cache import Area
from dsh_lsp.kit.files import replace_text

_MAX_KEPT = 32


class Finding(NamedTuple):
    """A problem, without what differs between two copies of a project."""

    line: int
    severity: str
    code: str
    message: str

    @classmethod
    def of(cls, problem: Problem) -> "Finding":
        return cls(problem.location.range.start.line, problem.severity, problem.code or "", problem.message)


class Had(NamedTuple):
    """What one file had."""

    findings: Sequence[Finding]
    linted: bool = False


class SavedProblems:
    """By path. It blocks. One that is damaged, or cannot be written, only has to be found again."""

    def __init__(self, workspace: Path, state: str, server: Server, *, is_second_look: bool) -> None:
        about = [state, server.host, server.extension_to_language, server.options, is_second_look]
        self._workspace, self._name = workspace, f"1-{hashlib.sha256(repr(about).encode()).hexdigest()[:32]}.json"

    def read(self) -> dict[str, Had]:
        try:
            with closing(Area("problems", self._workspace)) as area:
                digest, _, content = (area.path / self._name).read_bytes().partition(b"\n")
        except OSError:
            return {}
        if digest != _digest(content):
            return {}
        saved = json.loads(content)
        return {path: Had([Finding(*each) for each in rows], linted) for path, (rows, linted) in saved.items()}

    def add(self, found: Mapping[str, Had]) -> None:
        """The first word on a file stands: a later check may have seen other packages or generated code."""
        kept = self.read()
        new = {path: each for path, each in found.items() if path not in kept or each.linted > kept[path].linted}
        if not new:
            return
        with suppress(OSError), closing(Area("problems", self._workspace)) as area:
            content = json.dumps(kept | new)
            replace_text(area.path / self._name, f"{_digest(content.encode()).decode()}\n{content}")
            for old in sorted(area.path.glob("*.json"), key=os.path.getmtime)[:-_MAX_KEPT]:
                old.unlink()


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
