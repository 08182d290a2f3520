"""tsc of TypeScript 6 or 7, as the project's checker.

A project that stands alone is run in place. Those that refer to each other are built together, through stand-ins.
"""

import asyncio
import json
import os
import re
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from dsh_lsp.disk import DiskChange
from dsh_lsp.kit.files import peek, replace_text
from dsh_lsp.kit.tasks import together
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Check, Rule
from dsh_lsp_stdio.servers.checker import EVERY_RULE, Checker, NoVerdict, Verdict, failure
from dsh_lsp_stdio.servers.printed import problems_in
from dsh_lsp_stdio.servers.typescript import tsc_scripts
from dsh_lsp_stdio.servers.typescript.builds import Build, Ledger
from dsh_lsp_stdio.servers.typescript.configs import is_solution, references_of
from dsh_lsp_stdio.servers.typescript.layout import DECLARATIONS, SOURCES, TYPESCRIPT
from dsh_lsp_stdio.servers.typescript.packages import is_built_before, stale_output_warning
from dsh_lsp_stdio.servers.typescript.stand_ins import aliases_of, stand_in_for

_AT_ONCE = min(os.cpu_count() or 1, 4)
_WRITES_NOTHING = ("--noEmit", "--emitDeclarationOnly", "false", "--incremental")
_ERROR = re.compile(r"^(?:.*\): )?error TS\d+: .*(?:\r?\n +.*)*", re.MULTILINE)
# An error of the settings has no place, or one in their file. tsc then checks no code.
_OF_THE_SETTINGS = re.compile(r"^(.*tsconfig[^/\\]*\.json\(\d+,\d+\): )?error TS\d+: .*", re.MULTILINE)
_OF_SYNTAX = re.compile(r"TS1(0\d\d|1[0-8]\d|434|472|7\d\d\d)")
_ABOUT_A_PROJECT = re.compile(r"^.* - (?:Building project|Project|Skipping build of project) '(.*?)'", re.MULTILINE)
_SKIPPED = "can't be built because its dependency"  # before TypeScript 5.6


class Tsc(Checker):
    name, language, install = "tsc", TYPESCRIPT, "npm install -D typescript"
    _builds: Sequence[Build] = ()
    """Of the last check."""

    @classmethod
    def is_run_by(cls, program: str, arguments: Sequence[str]) -> bool:
        return program in (cls.name, "tsgo")

    @classmethod
    def arguments_in(cls, workspace: Path, files: Sequence[str]) -> list[str] | None:
        return tsc_scripts.arguments_in(workspace, files)

    async def check(self, changes: Sequence[DiskChange]) -> Verdict:
        invocation = tsc_scripts.invocation_of(self.arguments, self.root)
        references = await asyncio.to_thread(_references_from, invocation.projects)
        builds = {config: Build(config, self.cache) for config in references}
        sources = await self.feed.files(lambda path: path.endswith((*SOURCES, ".json")))
        ledger = Ledger(sources, [self.launch.program, *self.arguments])
        outdated = await asyncio.to_thread(ledger.outdated_among, list(builds.values()))
        joined = {each: builds[each] for config, some in references.items() if some for each in (config, *some)}
        slots = asyncio.Semaphore(_AT_ONCE)

        async def run(some: Sequence[Build]) -> None:
            async with slots:
                began = time.time_ns()
                if some[0].config in joined:
                    said = await self._build(some, joined, references, invocation.options)
                else:
                    said = {some[0]: await self._run_in_place(some[0], invocation.options)}
                await asyncio.to_thread(ledger.enter, said, began)

        in_one_run = [each for each in outdated if each.config in joined]
        alone = [[each] for each in outdated if each.config not in joined]
        await together(run(some) for some in (in_one_run, *alone) if some)
        self._builds = list(builds.values())
        return await asyncio.to_thread(self._verdict)

    async def _run_in_place(self, build: Build, options: Sequence[str]) -> str:
        ours = [*_WRITES_NOTHING, "--tsBuildInfoFile", str(build.record), "--pretty", "false"]
        status, out, err = await self.execute(["-p", build.config, *options, *ours])
        if status and not _ERROR.search(out):
            raise failure(status, out + err)
        return _errors_in(out)

    async def _build(
        self,
        outdated: Sequence[Build],
        builds: Mapping[str, Build],
        references: Mapping[str, Sequence[str]],
        options: Sequence[str],
    ) -> dict[Build, str]:
        """What it says of each project. It reports a project's errors again, though that be up to date."""
        solution = await asyncio.to_thread(self._write_stand_ins, outdated, builds, references, options)
        status, out, err = await self.execute(["-b", solution, "--verbose", "--pretty", "false"])
        before, *parts = _ABOUT_A_PROJECT.split(out)
        if _ERROR.search(before) or (status and not _ERROR.search(out)):
            raise failure(status, _errors_in(before) or out + err)
        by_stand_in, said = {str(each.stand_in): each for each in builds.values()}, dict.fromkeys(builds.values(), "")
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            if build := by_stand_in.get(os.path.normpath(self.root / name)):
                said[build] += _errors_in(text) + (f"{_SKIPPED}\n" if _SKIPPED in text else "")
            elif _ERROR.search(text):
                raise failure(status, text)
        return said

    def _write_stand_ins(
        self,
        outdated: Sequence[Build],
        builds: Mapping[str, Build],
        references: Mapping[str, Sequence[str]],
        options: Sequence[str],
    ) -> str:
        """`tsc -b` looks only at the times of a project's own files. A new time of its settings has it read all."""
        referred_to = {each for config in builds for each in references[config]}
        for config, build in builds.items():
            reached = list(references[config])
            for each in reached:
                reached += [other for other in references[each] if other not in reached]
            aliases = aliases_of(build.settings, [builds[each].settings for each in reached])
            content = stand_in_for(build.settings, aliases, build.record, is_referred_to=config in referred_to)
            content["compilerOptions"] |= _as_settings(options)
            content["references"] = [{"path": str(builds[each].stand_in)} for each in references[config]]
            if (text := json.dumps(content)) != peek(build.stand_in) or build in outdated:
                replace_text(build.stand_in, text)
        solution = self.cache / "tsconfig.json"
        members = [{"path": str(builds[config].stand_in)} for config in sorted(builds)]
        replace_text(solution, json.dumps({"files": [], "references": members}))
        return str(solution)

    def _verdict(self) -> Verdict:
        loaded = [each for each in self._builds if not _failure_of(each)]
        if not loaded:
            causes = (f"{self.name_of(each.config)} {_failure_of(each)}" for each in self._builds)
            raise NoVerdict(next(causes, "it names no project"))
        faults = problems_in("".join(each.said for each in loaded), self.root)
        read = {path for each in loaded if not each.settings.options.get("noCheck") for path in each.read}
        has_syntax_errors = any(_OF_SYNTAX.fullmatch(each.code or "") for some in faults.values() for each in some)
        return Verdict(faults, read, stops_at_errors=has_syntax_errors)

    def rules_off(self, path: str) -> Sequence[Rule]:
        return EVERY_RULE if "@ts-nocheck" in (peek(path) or "") else ()

    def warnings_about(self, request: Check) -> list[str]:
        return [*self._failures_that_matter(request), *self._stale_outputs(request)]

    def _failures_that_matter(self, request: Check) -> Iterator[str]:
        """One of several projects may never load here, as a site whose packages are not installed."""
        changed = request.changed or ()
        failed = [
            each
            for each in self._builds
            if _failure_of(each)
            and (
                any(path in changed for path in each.settings.read_from)
                or any(is_inside(path, os.path.dirname(each.config)) for path in request.pointed)
            )
        ]
        if failed and not self.export:
            more = f", and so do {len(failed) - 1} more" if len(failed) > 1 else ""
            yield f"errors may be missing, as {self.name_of(failed[0].config)} {_failure_of(failed[0])}{more}"

    def _stale_outputs(self, request: Check) -> Iterator[str]:
        """A project may see a changed package only in output that some other command builds."""
        changed: dict[str, list[str]] = {}
        for path in request.changed or ():
            if path.endswith(SOURCES) and not path.endswith(DECLARATIONS) and (package := self._package_of(path)):
                changed.setdefault(package, []).append(path)
        for package, edited in changed.items():
            users = [each.config for each in self._builds if _reads_only_output(each, package)]
            if users and is_built_before(package, edited):
                yield stale_output_warning(self.name_of(package), ", ".join(map(self.name_of, users[:3])))

    def _package_of(self, path: str) -> str | None:
        folders = (each for each in Path(path).parents if each.is_relative_to(self.root) and each != self.root)
        return next((str(each) for each in folders if (each / "package.json").exists()), None)


def _references_from(configs: Iterable[str]) -> dict[str, list[str]]:
    """Each project that some lead to, with those that it refers to. A solution stands for its members."""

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
    return found


def _as_settings(options: Sequence[str]) -> dict[str, Any]:
    """`tsc -b` takes no option of the compiler on its command line."""
    settings: dict[str, Any] = {}
    for word, following in zip(options, [*options[1:], "--"], strict=False):
        if word.startswith("--"):
            value = "true" if following.startswith("-") else following
            settings[word[2:]] = {"true": True, "false": False}.get(value, value)
    return settings


def _errors_in(output: str) -> str:
    return "".join(f"{each}\n" for each in _ERROR.findall(output))


def _failure_of(build: Build) -> str:
    """Why tsc has not checked a project's code, if it has not."""
    if fault := _OF_THE_SETTINGS.search(build.said):
        return f"does not load as it is written: {fault[0][fault[0].index('error TS') :][:300]}"
    if _SKIPPED in build.said:
        return "is not built after the errors of a project that it refers to"
    return "" if build.read or build.said else "has left no record of what was checked"


def _reads_only_output(build: Build, package: str) -> bool:
    if is_inside(build.config, package):
        return False
    top = os.path.join(package, "")
    own = [path for path in build.read if path.startswith(top) and "node_modules" not in path[len(top) :]]
    return bool(own) and all(path.endswith(DECLARATIONS) for path in own)


CHECKERS = [Tsc]
