"""tsc of TypeScript 6 or 7, as the project's checker. Each project is run by itself, if it may have changed."""

import asyncio
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.disk import DiskChange, Kind, stamp_of
from dsh_lsp.internal.cache import area_name
from dsh_lsp.internal.paths import native_path
from dsh_lsp.kit.files import peek, replace_text
from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Check, Rule
from dsh_lsp_stdio.servers.chains import extended
from dsh_lsp_stdio.servers.checker import EVERY_RULE, Checker, NoVerdict, Report, failure, is_explained
from dsh_lsp_stdio.servers.printed import Faults, problems_in
from dsh_lsp_stdio.servers.typescript import tsc_scripts
from dsh_lsp_stdio.servers.typescript.configs import folder_like, is_solution, references_of
from dsh_lsp_stdio.servers.typescript.layout import SOURCES, TYPESCRIPT
from dsh_lsp_stdio.servers.typescript.packages import is_built_before, stale_output_warning
from dsh_lsp_stdio.servers.typescript.stand_ins import Shown, stand_in_for

_AT_ONCE = min(os.cpu_count() or 1, 4)
_WRITES_NOTHING = ("--noEmit", "--emitDeclarationOnly", "false")
# An error of the settings has no place, or one in their file. tsc then checks no code.
_OF_THE_SETTINGS = re.compile(r"^(.*tsconfig[^/\\]*\.json\(\d+,\d+\): )?error TS\d+: .*", re.MULTILINE)
_OF_SYNTAX = re.compile(r"TS1(0\d\d|1[0-8]\d|434|472|7\d\d\d)")
_NO_CHECK = re.compile(r'"noCheck"\s*:\s*true')
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")


class _Run(NamedTuple):
    """Of one project."""

    faults: Faults
    read: Collection[str]
    stamps: Mapping[str, int | None]
    """Of what it has read where no change is followed, and of their folders."""
    is_off: bool = False
    failure: str = ""
    """Why it has checked nothing, if so."""


class Tsc(Checker):
    name, language, install = "tsc", TYPESCRIPT, "npm install -D typescript"
    _runs: Mapping[str, _Run] = {}
    _shown: Mapping[str, Shown] = {}

    @classmethod
    def is_run_by(cls, program: str, arguments: Sequence[str]) -> bool:
        return program in (cls.name, "tsgo")

    @classmethod
    def arguments_in(cls, workspace: Path, files: Sequence[str]) -> list[str] | None:
        return tsc_scripts.arguments_in(workspace, files)

    async def check(self, changes: Sequence[DiskChange]) -> Report:
        invocation = tsc_scripts.invocation_of(self.arguments, self.root)
        references = await asyncio.to_thread(_references_from, invocation.projects)
        earlier, self._runs = self._runs, {}  # if this check fails, its changes are not seen again
        if any(map(_may_alter_a_project, changes)):
            earlier, self._shown = {}, {}
        edited = {each.path for each in changes}
        current = await asyncio.to_thread(lambda: {key: run for key, run in earlier.items() if _holds(run, edited)})
        if len(current) < len(earlier) and not edited:  # something has changed beyond the workspace
            self._shown = {}
        self._runs = await self._run_all(references, current, invocation.options)
        if all(run.failure for run in self._runs.values()):
            raise NoVerdict(next((run.failure for run in self._runs.values()), "it names no project"))
        faults: Faults = {}
        for run in self._runs.values():
            for path, problems in run.faults.items():
                faults[path] = list(dict.fromkeys([*faults.get(path, ()), *problems]))
        read = {path for run in self._runs.values() if not run.is_off for path in run.read}
        has_syntax_errors = any(_OF_SYNTAX.fullmatch(each.code or "") for some in faults.values() for each in some)
        return Report(faults, read, stops_at_errors=has_syntax_errors)

    async def _run_all(
        self, references: Mapping[str, Sequence[str]], current: Mapping[str, _Run], options: Sequence[str]
    ) -> dict[str, _Run]:
        """A project waits for those that it refers to. The stamps of their output show if it must run again."""
        slots, tasks = asyncio.Semaphore(_AT_ONCE), dict[str, asyncio.Task[_Run]]()
        referred = {each for some in references.values() for each in some}

        async def run(config: str) -> _Run:
            for each in references[config]:
                await tasks[each]
            async with slots:
                if config in current and await asyncio.to_thread(_holds, current[config], ()):
                    return current[config]
                try:
                    return await anew(config)
                except NoVerdict as cause:
                    return _Run({}, (), {}, failure=str(cause))

        async def anew(config: str) -> _Run:
            if not references[config] and config not in referred:
                return await self._run(config, [config, *options, *_WRITES_NOTHING])
            stand_in = await self._stand_in(config, references, is_referred=config in referred)
            return await self._run(config, [stand_in, *options, *(() if config in referred else _WRITES_NOTHING)])

        tasks |= {config: asyncio.create_task(run(config)) for config in references}
        try:
            return {config: await task for config, task in tasks.items()}
        finally:
            for task in tasks.values():
                task.cancel()
            await asyncio.gather(*tasks.values(), return_exceptions=True)

    def _folder_of(self, config: str) -> Path:
        return self.cache / area_name("project", config)

    def _stand_in_at(self, config: str) -> str:
        return str(folder_like(config, self._folder_of(config)) / "tsconfig.json")

    async def _stand_in(self, config: str, references: Mapping[str, Sequence[str]], *, is_referred: bool) -> str:
        reached = [config]
        for each in reached:
            reached += [other for other in references[each] if other not in reached]
        project, *others = [await self._show(each) for each in reached]

        def write() -> str:
            output = self._folder_of(config) / "out" if is_referred else None
            text = stand_in_for(project, list(map(self._stand_in_at, references[config])), others, output)
            if peek(path := self._stand_in_at(config)) != text:
                replace_text(path, text)
            return path

        return await asyncio.to_thread(write)

    async def _show(self, config: str) -> Shown:
        if config not in self._shown:
            status, out, err = await self.execute(["-p", config, "--showConfig"])
            try:
                shown = Shown.parse(config, out)
            except ValueError:
                raise failure(status, out + err) from None
            self._shown = {**self._shown, config: shown}
        return self._shown[config]

    async def _run(self, config: str, arguments: Sequence[str]) -> _Run:
        record = str(self._folder_of(config) / "tsbuildinfo")
        ours = ["--incremental", "--tsBuildInfoFile", record, "--listFiles", "--pretty", "false"]
        status, out, err = await self.execute(["-p", *arguments, *ours])
        if fault := _OF_THE_SETTINGS.search(out):
            raise NoVerdict(f"{self.name_of(config)} does not load as it is written: {fault[0][:300]}")
        run = await asyncio.to_thread(self._read, config, out)
        if not is_explained(status, run.faults) or not run.read:
            raise failure(status, out + err)
        return run

    def _read(self, config: str, output: str) -> _Run:
        read = {native_path(line) for line in split_lines(output) if os.path.isabs(line) and os.path.isfile(line)}
        settings = [config, *extended([config])]
        unfollowed = [path for path in (*read, *settings) if not self._is_followed(path)]
        folders = {os.path.dirname(path) for path in unfollowed if not is_inside(path, str(self.cache))}
        stamps = {path: stamp_of(path) for path in (*unfollowed, *folders)}
        is_off = any(_NO_CHECK.search(peek(path) or "") for path in settings)
        return _Run(problems_in(output, self.root), read, stamps, is_off)

    def _is_followed(self, path: str) -> bool:
        return is_inside(path, str(self.root)) and "node_modules" not in path and not is_inside(path, str(self.cache))

    def rules_off(self, path: str) -> Sequence[Rule]:
        return EVERY_RULE if "@ts-nocheck" in (peek(path) or "") else ()

    def warnings_about(self, request: Check) -> list[str]:
        return [*self._failures_that_matter(request), *self._stale_outputs(request)]

    def _failures_that_matter(self, request: Check) -> Iterator[str]:
        """One of several projects may never load here, as a site whose packages are not installed."""
        has_new_settings = any(path.endswith(".json") for path in request.changed or ())
        for config, run in self._runs.items():
            holds_a_file = any(is_inside(path, os.path.dirname(config)) for path in request.pointed)
            if run.failure and (has_new_settings or holds_a_file):
                yield f"errors may be missing, as tsc has not checked {self.name_of(config)}: {run.failure}"

    def _stale_outputs(self, request: Check) -> Iterator[str]:
        """A project may see a changed package only in output that some other command builds."""
        changed: dict[str, list[str]] = {}
        for path in request.changed or ():
            if path.endswith(SOURCES) and not path.endswith(_DECLARATIONS) and (package := self._package_of(path)):
                changed.setdefault(package, []).append(path)
        for package, edited in changed.items():
            users = [config for config, run in self._runs.items() if _reads_only_output(config, run, package)]
            if users and is_built_before(package, edited):
                yield stale_output_warning(self.name_of(package), ", ".join(map(self.name_of, users[:3])))

    def _package_of(self, path: str) -> str | None:
        folders = (each for each in Path(path).parents if each.is_relative_to(self.root) and each != self.root)
        return next((str(each) for each in folders if (each / "package.json").exists()), None)


def _references_from(configs: Iterable[str]) -> dict[str, list[str]]:
    """Each project that some lead to, after those that it refers to. A solution stands for its members."""

    def members(config: str, seen: Collection[str] = ()) -> list[str]:
        if not is_solution(config):
            return [config]
        return [
            each for other in references_of(config) if other not in seen for each in members(other, {*seen, config})
        ]

    found: dict[str, list[str]] = {}
    waiting = [each for config in configs for each in members(config)]
    for config in waiting:
        if config not in found:
            found[config] = [each for other in references_of(config) for each in members(other)]
            waiting += found[config]
    try:
        return {config: found[config] for config in TopologicalSorter(found).static_order()}
    except CycleError as error:
        raise NoVerdict(f"the references of {error.args[1][0]} lead back to it") from None


def _may_alter_a_project(change: DiskChange) -> bool:
    is_new_or_gone = change.kind is not Kind.CHANGED and (change.folder or change.path.endswith(SOURCES))
    return change.package or is_new_or_gone or change.path.endswith(".json")


def _holds(run: _Run, edited: Collection[str]) -> bool:
    if run.failure or any(path in run.read for path in edited):
        return False
    return all(stamp_of(path) == at for path, at in run.stamps.items())


def _reads_only_output(config: str, run: _Run, package: str) -> bool:
    if is_inside(config, package):
        return False
    own = [path for path in run.read if is_inside(path, package) and "node_modules" not in path[len(package) :]]
    return bool(own) and all(path.endswith(_DECLARATIONS) for path in own)


CHECKERS = [Tsc]
