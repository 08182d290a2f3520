"""A project's own checker: a command that prints problems. This runs any such, and the known ones refine it."""

import asyncio
import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple, get_args

from dsh_lsp.disk import DiskChange, Feed
from dsh_lsp.internal.cache import Area
from dsh_lsp.internal.paths import real_path, relative
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Check, Rule, Sees
from dsh_lsp_stdio.entry.guard import Guard
from dsh_lsp_stdio.entry.launch import Launch
from dsh_lsp_stdio.servers.generic import BUILD_VARIABLES
from dsh_lsp_stdio.servers.printed import Faults, problems_in
from dsh_lsp_stdio.servers.record import FileTypes
from dsh_lsp_stdio.wire.scratch import Scratch
from dsh_lsp_stdio.wire.toolchain import Ran, run

MAX_RUN_SECONDS = 1800
EVERY_RULE = tuple(Rule("", sees) for sees in get_args(Sees))


class NoVerdict(Exception):
    """The command has failed, and says nothing about the code. The text is the cause."""


class Verdict(NamedTuple):
    """Of one run."""

    faults: Faults
    read: Collection[str] | None = None
    """The files that it has checked. None stands for all that its entry takes."""
    stops_at_errors: bool = False
    """Whether one of these errors has kept it from finding others."""


class Checker:
    """One for each workspace, and for each check of an export."""

    name: ClassVar[str] = "generic"
    """What `"profile"` calls it, and `init` its entry."""
    language: ClassVar[FileTypes | None] = None
    install: ClassVar[str] = ""

    def __init__(self, launch: Launch, root: Path, feed: Feed, guard: Guard, inherited: Mapping[str, str]) -> None:
        self.launch, self.root, self.feed, self.export = launch, root, feed, guard.export
        self.origin = Path(self.export.in_origin(str(root))) if self.export else root
        """The workspace in the working tree."""
        self.inherited = inherited
        self._owned = ExitStack()
        self._areas: list[Area] = []
        self.is_launched = asyncio.Event()
        """Set as a run starts its process."""

    @classmethod
    def is_run_by(cls, program: str, arguments: Sequence[str]) -> bool:
        """`program` is a name, with no folder or extension."""
        return program == cls.name

    @classmethod
    def arguments_in(cls, workspace: Path, files: Sequence[str]) -> list[str] | None:
        """With which a project runs it, as its settings show. None if it does not. It blocks."""
        return None

    @cached_property
    def cache(self) -> Path:
        """Our folder for what it keeps between runs. That of an export ends with its check."""
        return self.scratch if self.export else self.cache_of_origin

    @cached_property
    def cache_of_origin(self) -> Path:
        try:
            return self.hold(Area("checker", f"{self.origin} {self.launch.server.name}"))
        except OSError:  # as in a sandbox
            return self.scratch

    @cached_property
    def scratch(self) -> Path:
        return Path(self._owned.enter_context(closing(Scratch())).path)

    def hold(self, area: Area) -> Path:
        """It stays open for as long as the checker."""
        self._areas.append(self._owned.enter_context(closing(area)))
        return area.path

    def renew_cache(self) -> None:
        """Before each run, since the user may have deleted it. It may raise `OSError`."""
        for area in self._areas:
            area.renew()

    @property
    def variables(self) -> dict[str, str]:
        """No two states build into one folder, so only the entry's own workspace takes one that the entry names."""
        ours = {name: str(self.cache / name.lower()) for name in BUILD_VARIABLES}
        own = {name: self.in_this_state(value) for name, value in self.launch.options.env.items()}
        variables = {**self.inherited, "NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1", **ours, **own}
        return variables if self.root == self.launch.server.workspace else variables | ours

    def in_this_state(self, word: str) -> str:
        """A path into the mounted workspace is turned to this one's own file, or the wrong state would be checked."""
        mounted = str(self.launch.server.workspace)
        if word != mounted and not is_inside(word, mounted):
            return word
        own = str(self.root) + word.removeprefix(mounted)
        is_its_own = os.path.exists(own) and is_inside(os.path.join(real_path(own), "_"), str(self.root))
        return own if is_its_own else word

    @property
    def arguments(self) -> list[str]:
        return list(map(self.in_this_state, self.launch.options.args))

    async def execute(self, arguments: Sequence[str], variables: Mapping[str, str] | None = None) -> Ran:
        command = [self.in_this_state(self.launch.program), *arguments]
        self.is_launched.set()
        ran = await run(command, self.root, {**self.variables, **(variables or {})}, MAX_RUN_SECONDS)
        if ran.status is None:
            raise NoVerdict(ran.err)
        return ran

    async def check(self, changes: Sequence[DiskChange]) -> Verdict:
        """`changes` are those since the last time. It may raise `NoVerdict` or `OSError`."""
        status, out, err = await self.execute(self.arguments)
        usual = "error" if status else "warning"
        faults = await asyncio.to_thread(problems_in, f"{out}\n{err}", self.root, usual_severity=usual)
        if status and not faults:
            raise failure(status, f"{out}\n{err}")
        return Verdict(faults)

    def rules_off(self, path: str) -> Sequence[Rule]:
        """What it may not see in a file that it has read. Of an unknown command, that is everything. It blocks."""
        return EVERY_RULE

    def inactive_lines(self, path: str) -> Sequence[range] | None:
        """Those of such a file that its build leaves out, if that is known. It blocks."""
        return None

    def warnings_about(self, request: Check) -> list[str]:
        """What it could not see of a change. It blocks."""
        return []

    def name_of(self, path: str) -> str:
        return relative(path, self.root)

    def close(self) -> None:
        self._owned.close()


def failure(status: int | None, output: str) -> NoVerdict:
    """A status that tells of errors is believed only with an error that has a place."""
    words = " ".join(output.split())
    return NoVerdict(f"it ended with status {status}" + (f", and said: {words[-300:]}" if words else ""))
