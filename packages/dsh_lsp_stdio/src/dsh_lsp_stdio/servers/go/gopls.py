"""gopls."""

import asyncio
import json
import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from dsh_lsp import ErrorCode, LspError, Problems, Result
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.requests import Diagnostics, OutgoingCalls
from dsh_lsp_stdio.protocol.columns import LINE_FEED_ONLY
from dsh_lsp_stdio.protocol.contents import files_in, is_empty
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, Opening
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.go.downloads import MODULE, not_downloaded
from dsh_lsp_stdio.servers.go.embeds import any_may_be_embedded
from dsh_lsp_stdio.servers.go.packages import GoPackages, cycle_problems, packages_in
from dsh_lsp_stdio.servers.go.work import copy_of_work_file
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions
from dsh_lsp_stdio.servers.unsearched import unanswered
from dsh_lsp_stdio.wire.connection import ResponseError
from dsh_lsp_stdio.wire.toolchain import output_of

_NOTHING_HERE = re.compile(
    "no identifier found|beyond end of|out of range|not a method|not a type|no object found|"
    "not supported|no type for|can't find|is a builtin|invalid line|"
    "is not a function|identifier not found|no type definition|cannot find type name|invalid column"
)
_IGNORED_FOLDER = re.compile(r"[/\\](testdata|vendor|[._][^/\\]*)[/\\]")
_LOCAL = re.compile(r'(?:=>|\buse|^)\s*"?(\.\.?(?:/[^\s"]*)?|/[^/\s"][^\s"]*)', re.MULTILINE)
_RELEASE = re.compile(r"go1\.(\d+)")
_C_FILES = (".c", ".h", ".cc", ".cpp", ".hpp")
_LOAD_ERROR = re.compile(r"go/packages\.Load #\d+: err: (.*?)\n\t.*?\bdirectory=([^\n]*)", re.DOTALL)
_LOADED = re.compile(r"\bquery=\[(?:file=(.*)[/\\].*|(.*)/\.\.\. builtin)\]")


class Gopls(Profile):
    """It holds a request back until it has loaded, so there is no wait to add."""

    opening = Opening.FOR_MANY
    _flags = _toolchain = ""
    _work_file: str | None = None

    @property
    def variables(self) -> dict[str, str]:
        """A module that matches GOPRIVATE bypasses the proxy, and so `GOPROXY=off` too."""
        variables = super().variables
        if variables["GOPROXY"] == "off":
            variables["GONOPROXY"] = "none"
        if "-mod=mod" in self._flags:  # with it, loading rewrites go.mod and go.sum
            variables["GOFLAGS"] = self._flags.replace("-mod=mod", "-mod=readonly")
        variables |= self.client.launch.options.env
        if self._work_file:
            variables["GOWORK"] = self._work_file
        return variables

    async def prepare(self) -> None:
        said = await output_of(["go", "env", "-json", "GOFLAGS", "GOWORK", "GOVERSION"], self.root, self.variables)
        with suppress(ValueError, LookupError, OSError):  # with no `go`, gopls says so itself
            settings = json.loads(said)
            self._flags, self._toolchain = settings["GOFLAGS"], settings["GOVERSION"]
            in_own_state = self.guard.export.in_copy if self.guard.export else str
            self._work_file = copy_of_work_file(in_own_state(settings["GOWORK"]), self.scratch)

    async def find_inputs(self) -> None:
        await super().find_inputs()
        works = {str(folder): peek(folder / "go.work") or "" for folder in (self.root, *self.root.parents)}
        for folder, text in (*self._modules.items(), *works.items()):
            self.input_folders.update(os.path.normpath(os.path.join(folder, name)) for name in _LOCAL.findall(text))

    def alters_project(self, change: DiskChange) -> bool:
        """What cgo made of the C files is kept until the package is loaded again."""
        if change.path.endswith(_C_FILES) and not change.package:
            return any('"C"' in (peek(path) or "") for path in self._go_files_near(change.path))
        return super().alters_project(change)

    def _go_files_near(self, path: str) -> list[Path]:
        folders = [folder for folder in Path(path).parents[:3] if folder.is_relative_to(self.root)]
        return [file for folder in folders for file in folder.glob("*.go")]

    async def survey(self) -> None:
        manifests = await self.feed.files(lambda path: os.path.basename(path) == "go.mod" and self._counts(path))
        self._modules = await asyncio.to_thread(lambda: {os.path.dirname(path): peek(path) or "" for path in manifests})
        self._has_work_file = _found_upward(self.root, "go.work")
        self._lacking = await not_downloaded(self._modules, self.root, self.variables)
        self._failures: dict[str, str] = {}
        self._packages: dict[str, GoPackages] = {}
        self.client.published.keeps = True
        self._listing = asyncio.Lock()
        self._log_seconds = 1
        self.client.handlers["window/logMessage"] = self._on_log

    def facts(self) -> dict[str, str]:
        return {"vet": doubt} if (doubt := self._doubt_of_vet()) else {}

    def _doubt_of_vet(self) -> str | None:
        """An analyzer that follows imports is dropped, in silence, if one of those is in a Go that it cannot read."""
        record = str(self.client.server_info.get("version")).partition('"GoVersion"')[2]
        own, used = (_RELEASE.search(each) for each in (record, self._toolchain))
        if not (own and used and int(own[1]) < int(used[1])):
            return None
        cure = "install gopls again, or name `go vet ./...` as a checker"
        return f"gopls was built with {own[0]}, and may skip vet's check of printf under {used[0]}; {cure}"

    def initialization_options(self) -> dict[str, Any]:
        return {"pullDiagnostics": True}  # it pushes twice for one text, and does not say which is the last

    def folders(self) -> list[Path]:
        """Each module is a folder, so that it is loaded whether or not one of its files is open."""
        if self._has_work_file or not self._modules:
            return [self.root]
        return [Path(folder) for folder in self._modules]

    def is_outdated(self, changes: Sequence[DiskChange]) -> bool:
        came_or_went = (each.path for each in changes if each.kind is not Kind.CHANGED and not each.package)
        return (
            super().is_outdated(changes)
            or any_may_be_embedded((path for path in came_or_went if not self.is_source(path)), self.root)
            # gopls trusts its copy of a file for as long as the modification time is the same.
            or any(change.same_time for change in self.edits(changes))
            or any(map(os.path.isdir, self._lacking))
        )

    async def update(self, changes: Sequence[DiskChange]) -> None:
        edits = self.edits(changes)
        self._packages.clear()
        self.client.send_events(edits)
        # A package in a new folder is loaded by the first request about one of its files.
        new = {os.path.dirname(change.path): change.path for change in edits if change.kind is Kind.CREATED}
        for path in filter(self._counts, new.values()):
            with self.client.opened(path, "go"):
                params = {"textDocument": identifier(path), "position": {"line": 0, "character": 0}}
                await self.client.barrier("textDocument/definition", params)

    async def answer(self, exchange: Exchange) -> Result:
        if isinstance(exchange.request, OutgoingCalls) and ".Error(" in exchange.request.source.text:
            raise LspError(
                ErrorCode.UNSUPPORTED_OPERATION, "gopls is not asked in a file that calls Error(), where it can crash"
            )
        try:
            answer = await exchange.ask()
        except ResponseError as error:
            if "no package metadata" not in error.message:
                raise
            await self._await_log(exchange)
            cause = self._failure(exchange) or "build constraints leave it out, or it has no package clause"
            exchange.warnings.append(f"gopls could not load the package of {exchange.listed([exchange.path])}: {cause}")
            return Problems(None) if isinstance(exchange.request, Diagnostics) else exchange.nothing()
        if not self._module_of(exchange.path) and not _found_upward(Path(exchange.path).parent, "go.mod"):
            exchange.warnings.append(
                f"no go.mod covers {exchange.listed([exchange.path])}, so other packages are not seen; "
                "run `go mod init`"
            )
        elif failure := self._failure(exchange):
            exchange.warnings.append(f"gopls may have missed packages: {failure}")
        elif is_empty(answer) and (module := self._lacking_import(exchange.request.source.text)):
            exchange.warnings.append(f"{module} is not downloaded, so its names do not resolve; run `go mod download`")
        if exchange.searches:
            dependent = await self._in_dependent_modules(files_in(answer) | {exchange.path})
            if users := await unanswered(self.feed, exchange, answer, dependent):
                exchange.warnings.append(
                    f"{exchange.word} is also written in {exchange.listed(users)}, of another module that gopls "
                    "does not search; join the modules with `go work init`"
                )
        return answer

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        found = await super().diagnostics(exchange)
        return found if found is None else await self._with_cycles(exchange.path, found)

    async def check_project(self, round_: Round) -> None:
        """It pushes the compiler's errors for all packages. vet's checks are slow, so only what changed gets those."""
        modules = self._modules_that_load()
        built = {path for module in modules for path in (await self._packages_of(module)).files}
        waiting = [path for path in round_.waiting if path in built]
        if not waiting:
            return
        one_of_each = {self._module_of(path): identifier(path)["uri"] for path in waiting}
        command = {"command": "gopls.diagnose_files", "arguments": [{"Files": list(one_of_each.values())}]}
        try:
            await self.client.round_trip("workspace/executeCommand", command)
        except ResponseError:
            return
        apart = self._modules.keys() - modules
        failed = (os.path.join(folder, "") for folder in self._failures)
        if any(self._counts(folder) and self._module_of(folder) not in apart for folder in failed):
            return
        standing, changed = dict(self.client.published.standing), round_.request.changed
        has_errors = any(item.get("severity") == 1 for path in waiting for item in standing.get(path, ()))
        for path in [each for each in round_.waiting if self._module_of(each) not in apart]:
            if path not in built:
                round_.leave_out(path)
            elif changed is None or (path in changed and not has_errors):
                round_.linted.add(path)
            else:
                errors = [item for item in standing.get(path, ()) if item.get("severity") == 1]
                round_.report(path, await self._with_cycles(path, errors))

        if round_.linted and (doubt := self._doubt_of_vet()):
            round_.exchange.notes.append(doubt)
        for path in [each for each in waiting if each in round_.linted]:
            round_.report(path, await self._with_cycles(path, await pulled(round_.exchange, path)))

    def _modules_that_load(self) -> set[str]:
        """The files of one that lacks a download are checked one by one. A go.work makes one build of all."""
        lacking = set(self._lacking.values())
        if lacking and self._has_work_file:
            return set()
        return {folder for folder, text in self._modules.items() if lacking.isdisjoint(text.replace('"', " ").split())}

    async def _packages_of(self, module: str) -> GoPackages:
        async with self._listing:
            if module not in self._packages:
                self._packages[module] = await packages_in(module, self.variables)
        return self._packages[module]

    async def _with_cycles(self, path: str, found: list[Any]) -> list[Any]:
        module = self._module_of(path)
        if module is None or any("import cycle" in str(each) for each in found):
            return found
        if not (cycles := (await self._packages_of(module)).cycles):
            return found
        folders = Path(path).parent.relative_to(module).parts
        package = "/".join([*MODULE.findall(self._modules[module])[:1], *folders])
        return [*found, *cycle_problems(cycles, package, peek(path) or "")]

    def means_nothing(self, error: ResponseError) -> bool:
        """gopls gives every failure the code 0, so the words must tell."""
        return error.code == 0 and bool(_NOTHING_HERE.search(error.message))

    async def _await_log(self, exchange: Exchange) -> None:
        """The log is sent from a queue of its own, which the first answer can overtake."""
        seconds, self._log_seconds = self._log_seconds, 0
        with suppress(TimeoutError):
            async with asyncio.timeout(min(seconds, exchange.patience - time.monotonic())):
                await self.client.connection.until(lambda: self._failure(exchange))

    def _on_log(self, params: Any) -> None:
        """A failed load is logged before the answer that it spoils. The progress report has it after."""
        if failure := _LOAD_ERROR.search(params["message"]):
            asked = _LOADED.search(params["message"])
            folder = (asked[1] or asked[2]) if asked else ""  # that may be a module within the one that it names
            self._failures[folder if os.path.isdir(folder) else failure[2]] = " ".join(failure[1].split())[:400]

    def _failure(self, exchange: Exchange) -> str | None:
        words = next((words for folder, words in self._failures.items() if is_inside(exchange.path, folder)), None)
        return words and f"mend this, or run `go mod tidy`. It says: {words}"

    def _lacking_import(self, text: str) -> str | None:
        return next((name for name in self._lacking.values() if f'"{name}"' in text or f'"{name}/' in text), None)

    def _counts(self, path: str) -> bool:
        return not _IGNORED_FOLDER.search(path, len(str(self.root)))

    def _module_of(self, path: str) -> str | None:
        return max((folder for folder in self._modules if is_inside(path, folder)), key=len, default=None)

    async def _in_dependent_modules(self, answered: set[str]) -> list[str]:
        """The files of modules that require one of the answer's, and that nothing joins to it."""
        if self._has_work_file or len(self._modules) < 2:
            return []
        searched = {folder for path in answered if (folder := self._module_of(path))}
        names = {name for folder in searched for name in MODULE.findall(self._modules[folder])}
        users = {folder for folder, text in self._modules.items() if not names.isdisjoint(text.split())} - searched
        if not users:
            return []
        return await self.feed.files(
            lambda path: self.is_source(path) and self._counts(path) and self._module_of(path) in users
        )


def _found_upward(start: Path, name: str) -> bool:
    return any(os.path.isfile(os.path.join(folder, name)) for folder in (start, *start.parents))


RECORDS = [
    Record(
        "gopls",
        rank=30,
        adopts_unsaved_files=True,
        language=FileTypes("go", extensions(go=".go")),
        commands={"gopls": "go install golang.org/x/tools/gopls@latest"},
        introduction=r"^gopls\b",
        version_within=r'(?s).*"Version":\s*"([^"]*)"',  # it sends its whole build record
        cures={r"go command required|\"go\": executable file not found": "gopls needs the go command on its PATH"},
        environment={"GOPROXY": "off"},  # a query downloads no module
        dialect=LINE_FEED_ONLY,
        sources=(".go",),
        project_files=r"go\.(mod|work|sum)|modules\.txt",
        pulls_settings=True,
        planted_error="",
        profile=Gopls,
    )
]
