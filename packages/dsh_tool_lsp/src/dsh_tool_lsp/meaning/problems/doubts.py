"""Whether a commit's files, beside what git does not track, make a state that there really was.

Packages, generated code and neighbouring projects exist only as they are now. If one of them has changed too, a problem
that it causes is found with the commit's files as well, and would pass for an older one.
"""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dsh_lsp import Server
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.states.checked_files import CheckedFiles, languages_of
from dsh_tool_lsp.states.compare import Difference
from dsh_tool_lsp.states.earlier import Earlier

_MADE_BY_BUILDS = ("compile_commands.json",)


class AgeDoubt(NamedTuple):
    why: str = ""
    paths: frozenset[str] | None = frozenset()
    """The files that it is about. None stands for all."""

    def about(self, path: str) -> str:
        return self.why if self.paths is None or path in self.paths else ""


async def regenerated(files: Files, earlier: Earlier) -> dict[str, int]:
    """The ignored sources that were written since the commit, each with its time."""
    listed = await files.all()

    def is_input(path: str) -> bool:
        return path not in listed and bool(files.checkers_of(path) or os.path.basename(path) in _MADE_BY_BUILDS)

    ignored = await (await files.feed()).files(is_input)
    times = await in_thread(lambda _: {path: _modified(path) for path in ignored if not os.path.islink(path)})
    return {path: time for path, time in times.items() if time > earlier.began}


async def age_doubt(
    files: Files,
    index: Index,
    budget: Budget,
    server: Server,
    earlier: Earlier,
    changes: Difference,
    generated: Mapping[str, int],
    outside: Mapping[str, int],
    lost: Sequence[str],
) -> AgeDoubt:
    """`generated` are the server's part of `regenerated`, and `outside` what it reads beyond the workspace.

    `lost` are the files that the export cannot show as they were.
    """
    named, checked = files.some_of, CheckedFiles(files, server)
    if lost and (unknown := await checked.mattering_among(lost, index.aside(), budget.little())):
        return AgeDoubt(f"the earlier content of {named(unknown)} is not kept", None)
    patterns = {each.installed_by for each in languages_of(files, server)}
    locks = [path for path in changes.others if any(is_like(each, os.path.basename(path)) for each in patterns)]
    if locks and not server.is_linter:
        return AgeDoubt(f"{named(locks)} changed, and the packages that were installed before are not at hand", None)
    top = str(earlier.top)
    if beyond := [path for path, time in outside.items() if time > earlier.began and not is_inside(path, top)]:
        return AgeDoubt(f"{named(beyond)}, outside the repository, has changed meanwhile", None)
    if not generated:
        return AgeDoubt()
    why = f"{named(generated)}, which git ignores, may have been made anew"
    first_change = min(map(_modified, changes.paths), default=max(generated.values()) + 1)
    if changes.others or max(generated.values()) >= first_change:
        return AgeDoubt(why, None)
    return AgeDoubt(why, await _dependents(files, index, budget, list(filter(files.checkers_of, generated))))


async def _dependents(files: Files, index: Index, budget: Budget, paths: list[str]) -> frozenset[str] | None:
    """It was made before any change, as by a first build. So only what imports it is in doubt."""
    index, budget, found = index.aside(), budget.little(), set[str]()
    while paths:
        importers = await index.importers(paths, budget)
        if not importers.is_whole or not files.language(paths[0]).modules.needs_import:
            return None
        paths = sorted({each.path for each in importers.items} - found)
        found.update(paths)
    return frozenset(found)


def _modified(path: str) -> int:
    """For a file that is gone, the time of the nearest folder."""
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    try:
        return os.lstat(path).st_mtime_ns
    except OSError:
        return 0
