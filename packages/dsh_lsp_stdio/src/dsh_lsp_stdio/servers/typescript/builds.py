"""What tsc has last said of each project, kept in our cache with the evidence that it still holds. All of it blocks."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from dsh_lsp.disk import stamp_from
from dsh_lsp.internal.cache import area_name
from dsh_lsp.internal.paths import changed_at, real_path
from dsh_lsp.kit.files import peek, replace_text
from dsh_lsp_stdio.servers.typescript.configs import Settings, folder_like, settings_of

_MAX_RECORD_BYTES = 1 << 30
_CLOCK_SLACK = 50 * 10**6

_Status = Callable[[str], os.stat_result | None]


class Build:
    """Of one project, for one check."""

    def __init__(self, config: str, cache: Path) -> None:
        self.config = config
        self.folder = cache / area_name("project", config)
        self.record = self.folder / "project.tsbuildinfo"
        """tsc's own."""

    @cached_property
    def settings(self) -> Settings:
        return settings_of(self.config)

    @cached_property
    def stand_in(self) -> Path:
        return folder_like(self.config, self.folder) / "tsconfig.json"

    @cached_property
    def read(self) -> Sequence[str]:
        """The files of its last run."""
        return (peek(self.folder / "read.txt") or "").splitlines()

    @cached_property
    def said(self) -> str:
        """The errors of its last run."""
        return peek(self.folder / "said.txt") or ""

    def inputs(self) -> Iterable[str]:
        """What it has read, but for the output of other projects; and what shows that packages have come or gone."""
        ours = os.path.join(self.folder.parent, "")
        yield from (path for path in (*self.read, *self.settings.read_from) if not path.startswith(ours))
        for folder in Path(self.config).parents:
            yield from (os.path.join(folder, name) for name in ("package.json", "node_modules", "node_modules/@types"))


class Ledger:
    """A build holds while its *seal* does: a digest of the command line and of the state of its inputs."""

    def __init__(self, sources: Sequence[str], command: Sequence[str]) -> None:
        self._sources, self._command = sources, command

    def outdated_among(self, builds: Sequence[Build]) -> list[Build]:
        status = cache(_status_of)
        outdated = [each for each in builds if peek(each.folder / "seal.txt") != self._seal(each, status)]
        for build in outdated:
            build.folder.mkdir(exist_ok=True)
            (build.folder / "seal.txt").unlink(missing_ok=True)
        return outdated

    def enter(self, said: Mapping[Build, str], began: int) -> None:
        """After a run. A build is not sealed if one of its inputs has changed meanwhile."""
        status, spelt = cache(_status_of), cache(_as_on_disk)
        for build, errors in said.items():
            seal, record = build.folder / "seal.txt", status(str(build.record))
            if seal.exists() and errors == build.said and record and record.st_mtime_ns < began - _CLOCK_SLACK:
                continue
            seal.unlink(missing_ok=True)
            content = _record_of(build)
            names = content.get("program", content).get("fileNames", ())
            build.said, build.read = errors, [spelt(os.path.normpath(build.folder / name)) for name in names]
            replace_text(build.folder / "said.txt", errors)
            replace_text(build.folder / "read.txt", "\n".join(build.read))
            changes = (changed_at(found) for path in build.inputs() if (found := status(path)))
            if (build.read or errors) and max(changes, default=0) < began - _CLOCK_SLACK:
                replace_text(seal, self._seal(build, status))

    def _seal(self, build: Build, status: _Status) -> str:
        """A new file may join a project by its folder, or by an import that did not resolve."""
        patterns = build.settings.sources.get("include", ())
        tops = (os.path.join(os.path.dirname(build.config), ""), *(each.partition("*")[0] for each in patterns))
        near = self._sources if build.said else [path for path in self._sources if path.startswith(tops)]
        stamps = [stamp_from(found) if (found := status(path)) else None for path in build.inputs()]
        return hashlib.sha256(repr((self._command, stamps, near)).encode(errors="replace")).hexdigest()


def _record_of(build: Build) -> Any:
    """Another process may be writing it."""
    try:
        return json.loads(peek(build.record, _MAX_RECORD_BYTES) or "{}")
    except ValueError:
        return {}


def _as_on_disk(path: str) -> str:
    """Where case does not count, tsc's record has each name in lower case."""
    return path if "node_modules" in path else real_path(path)


def _status_of(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except OSError:
        return None
