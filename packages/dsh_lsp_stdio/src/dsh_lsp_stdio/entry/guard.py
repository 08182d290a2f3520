"""What must not run in a workspace that the user has not trusted: all that came with the project."""

import asyncio
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from dsh_lsp.internal.exports import Export, export_of
from dsh_lsp.internal.git import GitFailed, rows_of, run_git
from dsh_lsp.internal.paths import is_link, relative
from dsh_lsp.internal.repositories import repository_of
from dsh_lsp.internal.trust import trust_in
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.wire.connection import Refused

NEEDS_TRUST = "the user can run `dsh-lsp trust` if this project's code may run"
_PLACEHOLDERS = (".gitignore", ".gitkeep", ".keep")
# An installer writes a file at the time that it gives it. An archive gives it an earlier one.
_UNPACKED_SECONDS = 600
_RUN_AT_START = {*sys.stdlib_module_names, "sitecustomize", "usercustomize"}


class Guard:
    """For one process in one workspace."""

    def __init__(self, launch: Launch, root: Path) -> None:
        self._launch, self._root = launch, root
        self.export = export_of(root)
        self._project = Path(self.export.in_origin(str(root))) if self.export else root
        self._top = str(repository_of(self._project) or self._project)
        self.trusted = self._is_trusted()

    @property
    def is_outdated(self) -> bool:
        """Whether trust was given or taken back since the process began."""
        return self.trusted != self._is_trusted()

    def _is_trusted(self) -> bool:
        if not self._launch.server.requires_trust:
            return True
        return trust_in(self._project).project and (self.export is None or self.export.is_of_own_history)

    async def withholds(self, *paths: str | Path) -> bool:
        """Whether one of these programs, or something in one of these folders, came with an untrusted project."""
        if self.trusted:
            return False
        names = {name for path in paths for name in (os.path.abspath(path), os.path.realpath(path))}
        if export := self.export:
            if await asyncio.to_thread(lambda: any(_holds_files_of(export, name) for name in names)):
                return True
            names = set(map(export.in_origin, names))
        inside = [name for name in names if name == self._top or is_inside(name, self._top)]
        return bool(inside) and await asyncio.to_thread(lambda: any(map(self._came_with_project, inside)))

    def refusal(self, what: str | Path, does: str = "came with this project") -> Refused:
        name = relative(str(what), self._root)
        return Refused(f"was not started, as it would run the project's code: {name} {does}; {NEEDS_TRUST}")

    async def environment(self) -> dict[str, str]:
        """The inherited variables, or `Refused` if the server itself is the project's."""
        launch = self._launch
        environment = dict(launch.environment)
        if self.export and "PYTHONPATH" in environment:
            entries = environment["PYTHONPATH"].split(os.pathsep)
            environment["PYTHONPATH"] = os.pathsep.join(map(self.export.in_copy, entries))
        if self.trusted:
            return environment
        scripts = [self._root / word for word in launch.options.args[:1]]  # as in `node server.js`
        is_interpreter = Path(launch.program).stem.rstrip("0123456789.") in ("node", "python", "sh", "bash", "ruby")
        for program in (launch.program, *(filter(os.path.exists, scripts) if is_interpreter else ())):
            if await self.withholds(program):
                raise self.refusal(program)
        environment["PYTHONSAFEPATH"] = "1"  # else `python -m` looks in the workspace first
        for name, contents in (("PATH", _whole_folder), ("PYTHONPATH", _modules_run_at_start)):
            if name in environment:
                entries = environment[name].split(os.pathsep)
                kept = [each for each in entries if not await self.withholds(*contents(self._root / each))]
                environment[name] = os.pathsep.join(kept)
        return environment

    def _came_with_project(self, path: str) -> bool:
        """git knows. If it will not say, anything may have. With no repository, the times of the files must tell."""
        if not os.path.lexists(path):
            return False
        links = [str(each) for each in Path(path).parents if is_inside(str(each), self._top) and is_link(str(each))]
        way = links[-1] if links else path  # git knows nothing beyond the first link
        top = repository_of(os.path.dirname(way) if is_link(way) else way)
        if top is None:
            return _was_unpacked(way)
        try:
            tracked = rows_of(run_git(top, ["ls-files", "-z", "--", f":(literal,icase){relative(way, top)}"]))
        except GitFailed:
            return True
        return any(os.path.basename(name) not in _PLACEHOLDERS for name in tracked)


def _holds_files_of(export: Export, path: str) -> bool:
    """Whether a path is, holds or leads to something that the commit brought."""
    if not is_inside(path, export.copy) and path != export.copy:
        return False
    entries: Iterable[str] = [path]
    if os.path.isdir(path) and not is_link(path):
        entries = (
            os.path.join(folder, name)
            for folder, folders, files in os.walk(path)
            for name in (*files, *(each for each in folders if is_link(os.path.join(folder, each))))
        )
    return any(os.path.exists(each) and is_inside(os.path.realpath(each), export.copy) for each in entries)


def _whole_folder(folder: Path) -> Iterable[Path]:
    return [folder]


def _modules_run_at_start(folder: Path) -> Iterable[Path]:
    """Those that would stand in for the standard library's."""
    return [each for each in folder.glob("*") if each.name.partition(".")[0] in _RUN_AT_START]


def _was_unpacked(path: str) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return True
    return abs(status.st_ctime - status.st_mtime) > _UNPACKED_SECONDS
