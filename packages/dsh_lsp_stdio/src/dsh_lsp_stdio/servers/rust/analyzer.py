"""rust-analyzer."""

import asyncio
import glob
import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve

from dsh_lsp import Result, Source
from dsh_lsp.disk import DiskChange, Feed, Kind, stamp_of
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.entry.guard import NEEDS_TRUST
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.columns import LINE_FEED_ONLY
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, Opening
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.protocol.settings import merged, nested, section, without_keys
from dsh_lsp_stdio.servers.generic import BUILD_VARIABLES, Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record, extensions
from dsh_lsp_stdio.servers.rust.cargo import Cargo, OtherLock, lock_of
from dsh_lsp_stdio.servers.rust.compiler import CHECK, Compiler
from dsh_lsp_stdio.servers.rust.export import build_area
from dsh_lsp_stdio.servers.rust.inputs import BuildInputs, build_inputs
from dsh_lsp_stdio.servers.rust.library import Library
from dsh_lsp_stdio.servers.rust.manifests import (
    holds,
    is_manifest,
    is_nested,
    macro_crates_among,
    projects_among,
    read_manifest,
    run_code,
)
from dsh_lsp_stdio.servers.rust.untrusted import Described, describe, neutral_folder
from dsh_lsp_stdio.servers.traits import Traits
from dsh_lsp_stdio.servers.unsearched import unanswered
from dsh_lsp_stdio.wire.connection import ResponseError
from dsh_lsp_stdio.wire.toolchain import output_of

RUST = FileTypes("rust", extensions(rust=".rs"))
OFFLINE = {"CARGO_NET_OFFLINE": "true", "RUSTUP_AUTO_INSTALL": "0"}  # a query downloads no crate or toolchain
# "warning" also comes with complete answers. These words do not.
_PARTIAL = re.compile("Failed to (read Cargo metadata|run build scripts|spawn)")
_A_CRATE = re.compile(r"[/\\](src[/\\](lib|main)|(bin|tests|examples|benches)[/\\][^/\\]+([/\\]main)?)\.rs$")
_STATUS = "rust-analyzer/analyzerStatus"
_FOR_AN_EXPORT = ("features", "noDefaultFeatures", "target", "sysroot", "sysrootSrc")


class RustAnalyzer(Profile):
    opening = Opening.FOR_MANY

    def __init__(self, traits: Traits, client: Client, feed: Feed) -> None:
        super().__init__(traits, client, feed)
        self._library = Library()
        self._build = BuildInputs()
        self._compiler: Compiler | None = None
        self._compiled: Collection[str] = ()
        self._toolchain: dict[str, str] = {}
        self._described: Described | None = None
        self._lock = OtherLock([], {})
        self._is_behind = False
        self._builds_of_export: str | None = None

    @classmethod
    def without_build_folders(cls, options: Options, *, is_export: bool) -> Options:
        """In an export only our own `cargo check` builds, so of the settings there stay those that it needs."""
        options = super().without_build_folders(options, is_export=is_export)
        configuration = section({}, options.configuration, "rust-analyzer") or {}
        settings = without_keys(merged(configuration, options.initialization_options), ["targetDir", *BUILD_VARIABLES])
        if is_export:
            cargo = nested(settings).get("cargo", {})
            settings = {"cargo": {key: cargo[key] for key in _FOR_AN_EXPORT if key in cargo}}
        return evolve(options, initialization_options=settings, configuration={})

    @property
    def variables(self) -> dict[str, str]:
        """Builds go to a folder of ours, unless the entry names one. An inherited one may serve other checkouts."""
        variables, own = super().variables | self._toolchain, self.client.launch.options.env
        if "CARGO_TARGET_DIR" not in own:
            target = os.path.join(self._builds_of_export or self.cache, "target")
            variables["CARGO_TARGET_DIR"] = variables["CARGO_BUILD_BUILD_DIR"] = target
        return variables | own

    async def prepare(self) -> None:
        """An untrusted project does not choose the toolchain, since `rust-toolchain.toml` may name a folder of it."""
        if self.guard.export and self.guard.trusted:
            with suppress(OSError):  # the scratch folder will do
                area = await asyncio.to_thread(build_area, self.guard.export, self.root)
                self._builds_of_export = str(self._owned.enter_context(closing(area)).path)
        if not self.guard.trusted:
            sysroot = await output_of(["rustc", "--print", "sysroot"], neutral_folder(self.root), self.variables)
            self._toolchain = {"RUSTUP_TOOLCHAIN": sysroot} if sysroot else {}

    async def survey(self) -> None:
        self._status: dict[str, Any] = {}
        self._linked: set[str] = set()
        self.client.handlers["experimental/serverStatus"] = self._on_status
        manifests = await self.feed.files(is_manifest)
        self._projects = await asyncio.to_thread(projects_among, str(self.root), manifests)
        self._macro_crates = await asyncio.to_thread(macro_crates_among, manifests)
        if not {"sysroot", "sysrootSrc"} & set(self.settings()["rust-analyzer"].get("cargo") or ()):
            await self._library.find(self.root, self.variables)
        self._downloads = self._stamp_downloads()
        cargo = await Cargo.find(self.root, self.variables, self.scratch)
        if not self.guard.trusted:
            self._described = await describe(self._projects, cargo, self.root)
            return
        needs_a_shadow = bool(self.guard.export) and await asyncio.to_thread(run_code, manifests)
        shadowed = self.guard.export if needs_a_shadow else None
        words = [*CHECK, *_cargo_options(self.settings()["rust-analyzer"])]
        self._compiler = Compiler(cargo, self._projects, words, shadowed)
        unlocked = [path for path in self._projects if lock_of(path) is None]
        # It copies a lock file that is there, with an argument that ours would clash with, and makes one that is not.
        if unlocked and (unlocked == self._projects or not cargo.other_lock(unlocked[0]).arguments):
            self._lock = cargo.other_lock(unlocked[0])

    def initialization_options(self) -> dict[str, Any]:
        """In a trusted project, build scripts and procedural macros stay on: what they generate must resolve."""
        # A build after each change would be slow.
        options: dict[str, Any] = {"checkOnSave": False, "cachePriming": {"enable": False}}
        options["diagnostics"] = {"experimental": {"enable": True}}  # else a name that does not exist is no error
        options["workspace"] = {"symbol": {"search": {"kind": "all_symbols", "limit": 1000}}}
        options["cargo"] = {"extraEnv": self._lock.variables, "extraArgs": self._lock.arguments}
        if self._library.folder:
            options["cargo"]["sysrootSrc"] = self._library.folder
        if self._described or self.guard.export:
            options["cargo"]["buildScripts"] = options["procMacro"] = {"enable": False}
        if self._described:
            library = {"sysroot": self._toolchain.get("RUSTUP_TOOLCHAIN"), "sysroot_src": self._library.folder}
            projects = [*self._described.projects, *_written_projects(self.root)] or [{"crates": []}]
            options["linkedProjects"] = [project | library for project in projects]
        elif self._projects and not any(os.path.exists(self.root / f"{dot}rust-project.json") for dot in ("", ".")):
            options["linkedProjects"] = self._projects
        # It asks for its configuration only when told of a change, so the user's must come this way too.
        configuration = section({}, self.client.launch.options.configuration, "rust-analyzer")
        return dict(merged(options, configuration if isinstance(configuration, dict) else {}))

    def settings(self) -> dict[str, Any]:
        options = self.client.launch.options.initialization_options
        return {"rust-analyzer": merged(self.initialization_options(), options)}

    async def load(self) -> None:
        """A complaint that it has at its start comes as a quiescent status, just before it begins to load."""
        await self.client.connection.until(lambda: self._status.get("quiescent"))
        if self._status.get("health") == "warning":
            await self.client.barrier(_STATUS, {})
            await self.client.connection.until(lambda: self._status.get("quiescent"))

    async def find_inputs(self) -> None:
        await super().find_inputs()
        self.input_files.update(str(folder / ".cargo" / "config.toml") for folder in self.root.parents)
        watched = self.client.registrations.outside_folders
        manifests = await self.feed.files(is_manifest)
        manifests += filter(os.path.isfile, (os.path.join(folder, "Cargo.toml") for folder in watched))
        roots = [*map(os.path.dirname, self._projects), *map(str, self.root.parents)]
        targets = [os.path.join(root, self.variables.get("CARGO_TARGET_DIR", "target")) for root in roots]
        targets += (
            str(Path(folder).parents[3]) for folder in watched if re.search(r"build[/\\][^/\\]+[/\\]out$", folder)
        )
        self._build = await asyncio.to_thread(
            lambda: build_inputs({path: read_manifest(path) for path in manifests}, targets, roots)
        )
        outside = {path for path in self._build.named if not is_inside(path, str(self.root))}
        self.input_files |= outside
        self.input_folders.update(filter(os.path.isdir, outside))

    def is_outdated(self, changes: Sequence[DiskChange]) -> bool:
        failed = self._library.missing or self._status.get("health", "ok") != "ok"
        failed = failed or bool(self._described and self._described.failure)
        return super().is_outdated(changes) or (failed and self._downloads != self._stamp_downloads())

    def alters_project(self, change: DiskChange) -> bool:
        if self._described and change.kind is not Kind.CHANGED and _A_CRATE.search(change.path):
            return True
        if change.path.endswith((os.path.join(".cargo", "config.toml"), os.path.join(".cargo", "config"))):
            return True
        # Macros are compiled at the start, and again only after a save in an editor.
        in_macro = change.path.endswith(".rs") and any(is_inside(change.path, c) for c in self._macro_crates)
        return in_macro or self._build.hold(change.path) or super().alters_project(change)

    async def update(self, changes: Sequence[DiskChange]) -> None:
        """It reads a file for an event on another thread, and for a touch at once."""
        if self._compiler:  # any file may be one that a macro includes
            self._compiler.forget()
        if edits := self.edits(changes):
            self._linked.clear()
            self.client.send_events(edits)
            for change in edits:
                self.client.touch(change.path, "rust")
            self._is_behind = True

    async def _wait_until_ready(self, exchange: Exchange) -> None:
        """Not after each change, since `cargo check` has no need of it."""
        if self._is_behind and await exchange.wait(self.client.barrier(_STATUS, {}), "loading"):
            self._is_behind = False
        if not self._status.get("quiescent"):
            await exchange.wait(self.load(), "loading")

    async def answer(self, exchange: Exchange) -> Result:
        await self._wait_until_ready(exchange)
        answer = await exchange.ask()
        if self._described and self._described.generates_code:
            exchange.warnings.append(
                f"build scripts and procedural macros have not run, so what they make is unknown; {NEEDS_TRUST}"
            )
        if self._library.missing:
            exchange.warnings.append(
                "rust-analyzer has no source of the standard library, so uses that pass through its types and "
                "macros are missing; run `rustup component add rust-src`"
            )
        elif problem := await self._problem(exchange, answer):
            exchange.warnings.append(
                "rust-analyzer could not load all of the Cargo workspace; run `cargo check`, which also fetches "
                f"dependencies. It says: {' '.join(problem.split())[:400]}"
            )
        elif not exchange.late and not await self._is_linked(exchange.path):
            exchange.warnings.append(
                f"{exchange.listed([exchange.path])} is in no crate that rust-analyzer has loaded; "
                "turn its feature on in cargo.features, declare it with `mod`, or add its Cargo.toml to linkedProjects"
            )
        return self._library.unlinked(answer)

    async def answer_for_workspace(self, exchange: Exchange) -> Result:
        await self._wait_until_ready(exchange)
        return self._library.unlinked(await exchange.ask())

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        return await (pulled(exchange) if exchange.on_trial else super().diagnostics(exchange))

    async def check_project(self, round_: Round) -> None:
        """One file is checked at once, by rust-analyzer alone. Many are the compiler's, if it can run."""
        warnings = round_.exchange.warnings
        if round_.request.is_second_look:
            return
        if self._compiler is None:
            warnings.append(f"`cargo check` has not run, so errors may be missing; {NEEDS_TRUST}")
            return
        if not self._projects:
            return
        warnings.append("errors may be missing, as `cargo check` has not finished; call again")
        compiled = await self._compiler.compiled()
        warnings.pop()
        for manifest, cause in compiled.failures.items():
            if not is_nested(manifest, self._projects) or any(holds(manifest, path) for path in round_.request.pointed):
                warnings.append(f"errors may be missing, as `cargo check` failed: {cause}")
        if compiled.failures and not compiled.files:
            return
        round_.stops_at_errors = True
        for path in list(round_.waiting):
            if path in compiled.problems or path in compiled.files or compiled.has_errors:
                round_.report(path, compiled.problems.get(path, []))
            else:
                round_.leave_out(path, even_if_pointed=True)  # rust-analyzer has the same features
        for path, problems in compiled.problems.items():
            is_served = self.client.language_of(path) and is_inside(path, str(self.root))
            if not is_served and (error := next((each for each in problems if each["severity"] == 1), None)):
                warnings.append(f"`cargo check` fails in {round_.exchange.listed([path])}: {error['message'][:300]}")
        self._compiled = set(round_.reported)
        for path in compiled.files.keys() & round_.request.pointed if round_.request.changed else ():
            round_.inactive[path] = await asyncio.to_thread(compiled.inactive_lines, path)

    def with_an_error(self, source: Source) -> str | None:
        return None if str(source.path) in self._compiled else super().with_an_error(source)

    def path_for(self, path: Path) -> Path:
        return self._library.linked(path)

    def means_nothing(self, error: ResponseError) -> bool:
        return "Invalid offset" in error.message

    def close(self) -> None:
        if self._compiler:
            self._compiler.forget()
        super().close()
        self._library.close()

    def _stamp_downloads(self) -> dict[str, int | None]:
        """Fetching what a load lacked changes these folders, and maybe nothing in the workspace."""
        home = self.variables.get("CARGO_HOME") or os.path.expanduser("~/.cargo")
        folders = [*glob.glob(f"{glob.escape(home)}/registry/cache/*"), *glob.glob(f"{glob.escape(home)}/git/db")]
        return {folder: stamp_of(folder) for folder in (*folders, *filter(None, [self._library.folder]))}

    async def _problem(self, exchange: Exchange, answer: Result) -> str | None:
        """What failed to load. A crate apart from the queried one, such as fuzz/, counts if it holds the name."""
        if self._described and self._described.failure:
            return self._described.failure
        message = str(self._status.get("message"))
        if self._status.get("health") == "error":
            return message
        own = max((path for path in self._projects if holds(path, exchange.path)), key=len, default=None)
        for problem in filter(_PARTIAL.match, re.split(r"\n\n(?=Failed)", message)):
            other = next((path for path in self._projects if path != own and f"`{path}`" in problem), None)
            if other is None:
                return problem
            if exchange.searches:
                files = await self.feed.files(partial(holds, other))
                if await unanswered(self.feed, exchange, answer, list(filter(self.is_source, files))):
                    return problem
        return None

    async def _is_linked(self, path: str) -> bool:
        if path not in self._linked and self._projects and is_inside(path, str(self.root)):
            try:
                params = {"textDocument": identifier(path)}
                if self._described:  # it knows no manifest then
                    if "Does not belong" in await self.client.connection.request(_STATUS, params):
                        return False
                elif await self.client.connection.request("experimental/openCargoToml", params) is None:
                    return False
            except ResponseError:
                return True
            self._linked.add(path)
        return True

    def _on_status(self, params: Any) -> None:
        self._status = dict(params)


def _cargo_options(settings: dict[str, Any]) -> list[str]:
    """Those that give `cargo check` the features and the target that rust-analyzer was given."""
    cargo = nested(settings).get("cargo", {})
    features = cargo.get("features") or []
    options = ["--all-features"] if features == "all" else [f"--features={name}" for name in features]
    options += ["--no-default-features"] if cargo.get("noDefaultFeatures") else []
    return [*options, *([f"--target={cargo['target']}"] if cargo.get("target") else [])]


def _written_projects(root: Path) -> Iterator[dict[str, Any]]:
    """A project's own description, without the toolchain and the commands that it may name."""
    for name in ("rust-project.json", ".rust-project.json"):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            yield {"crates": json.loads(peek(root / name) or "")["crates"]}


RECORDS = [
    Record(
        "rust-analyzer",
        rank=40,
        adopts_unsaved_files=True,
        language=RUST,
        commands={"rust-analyzer": "rustup component add rust-analyzer rust-src"},
        introduction=r"^rust-analyzer\b",
        cures={
            r"Unknown binary '?rust-analyzer|rust-analyzer.*(is not installed|unavailable)|rustup could not choose": (
                "this is a rustup proxy with no server behind it; run `rustup component add rust-analyzer rust-src`"
            )
        },
        environment=OFFLINE,
        dialect=LINE_FEED_ONLY,
        sources=(".rs",),
        project_files=r"Cargo\.(toml|lock)|build\.rs|\.?rust-(project\.json|analyzer\.toml|toolchain(\.toml)?)",
        pulls_settings=True,
        unchecked="these are rust-analyzer's own checks, which leave out borrows, lifetimes, most lints and some "
        "errors of types and imports; `cargo check` has the last word",
        profile=RustAnalyzer,
    )
]
