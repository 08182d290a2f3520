"""rust-analyzer."""

import asyncio
import glob
import os
import re
import tomllib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from dsh_lsp import Result, Source
from dsh_lsp.disk import Change, Feed, Kind, stamp_of
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.columns import LINE_FEED_ONLY
from dsh_lsp_stdio.protocol.diagnostics import pulled
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange, Opening
from dsh_lsp_stdio.protocol.settings import merged, section
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import Language, Record, extensions
from dsh_lsp_stdio.servers.rust_compiler import Compiler
from dsh_lsp_stdio.servers.rust_inputs import BuildInputs, build_inputs
from dsh_lsp_stdio.servers.rust_library import Library
from dsh_lsp_stdio.servers.traits import Traits
from dsh_lsp_stdio.servers.unsearched import unanswered
from dsh_lsp_stdio.wire.connection import ResponseError

_NOT_A_PROJECT = re.compile(r"[/\\](tests?|test_?data|fixtures?|vendor|target|\.[^/\\]*)[/\\]")
# "warning" also comes with complete answers. These words do not.
_PARTIAL = re.compile("Failed to (read Cargo metadata|run build scripts|spawn)")


class RustAnalyzer(Profile):
    opening = Opening.FOR_MANY

    def __init__(self, traits: Traits, client: Client, feed: Feed) -> None:
        super().__init__(traits, client, feed)
        self._library = Library()
        self._build = BuildInputs()
        self._compiler = Compiler(client)

    async def survey(self) -> None:
        self._status: dict[str, Any] = {}
        self._linked: set[str] = set()
        self.client.handlers["experimental/serverStatus"] = self._on_status
        manifests = await self.feed.files(lambda path: os.path.basename(path) == "Cargo.toml")
        self._projects = _projects(str(self.root), manifests)
        self._macro_crates = [os.path.dirname(path) for path in manifests if _is_macro_crate(path)]
        if not {"sysroot", "sysrootSrc"} & set(self.settings()["rust-analyzer"].get("cargo") or ()):
            await self._library.find(self.root, self.variables)
        self._downloads = self._stamp_downloads()

    def initialization_options(self) -> dict[str, Any]:
        """Build scripts and procedural macros stay on: the items that they generate must resolve."""
        options: dict[str, Any] = {"checkOnSave": False, "cachePriming": {"enable": False}}
        options["diagnostics"] = {"experimental": {"enable": True}}  # else a name that does not exist is no error
        options["workspace"] = {"symbol": {"search": {"kind": "all_symbols", "limit": 1000}}}
        if self._library.folder:
            options["cargo"] = {"sysrootSrc": self._library.folder}
        if self._projects and not any(os.path.exists(self.root / f"{dot}rust-project.json") for dot in ("", ".")):
            options["linkedProjects"] = self._projects
        # It asks for its configuration only when told of a change, so the user's must come this way too.
        configuration = section({}, self.client.launch.options.configuration, "rust-analyzer")
        return dict(merged(options, configuration if isinstance(configuration, dict) else {}))

    def settings(self) -> dict[str, Any]:
        options = self.client.launch.options.initialization_options
        return {"rust-analyzer": merged(self.initialization_options(), options)}

    async def load(self) -> None:
        await self.client.connection.until(lambda: self._status.get("quiescent"))

    async def find_inputs(self) -> None:
        await super().find_inputs()
        self.input_files.update(str(folder / ".cargo" / "config.toml") for folder in self.root.parents)
        watched = self.client.registrations.outside_folders
        manifests = await self.feed.files(lambda path: os.path.basename(path) == "Cargo.toml")
        manifests += filter(os.path.isfile, (os.path.join(folder, "Cargo.toml") for folder in watched))
        roots = [*map(os.path.dirname, self._projects), *map(str, self.root.parents)]
        targets = [os.path.join(root, self.variables.get("CARGO_TARGET_DIR", "target")) for root in roots]
        targets += (
            str(Path(folder).parents[3]) for folder in watched if re.search(r"build[/\\][^/\\]+[/\\]out$", folder)
        )
        self._build = await asyncio.to_thread(
            lambda: build_inputs({path: _manifest(path) for path in manifests}, targets, roots)
        )
        outside = {path for path in self._build.named if not is_inside(path, str(self.root))}
        self.input_files |= outside
        self.input_folders.update(filter(os.path.isdir, outside))

    def is_outdated(self, changes: Sequence[Change]) -> bool:
        failed = self._library.missing or self._status.get("health", "ok") != "ok"
        return super().is_outdated(changes) or (failed and self._downloads != self._stamp_downloads())

    def alters_project(self, change: Change) -> bool:
        if os.path.basename(change.path) == "Cargo.lock":
            return change.kind is Kind.CHANGED  # loading the project creates it
        if change.path.endswith((os.path.join(".cargo", "config.toml"), os.path.join(".cargo", "config"))):
            return True
        # Macros are compiled at the start, and again only after a save in an editor.
        in_macro = change.path.endswith(".rs") and any(is_inside(change.path, c) for c in self._macro_crates)
        return in_macro or self._build.hold(change.path) or super().alters_project(change)

    async def update(self, changes: Sequence[Change]) -> None:
        """It reads a file for an event on another thread, and for a touch at once."""
        if edits := self.edits(changes):
            self._linked.clear()
            self._compiler.forget()
            self.client.send_events(edits)
            for change in edits:
                self.client.touch(change.path, "rust")
            await self.client.barrier("rust-analyzer/analyzerStatus", {})
            await self.load()

    async def answer(self, exchange: Exchange) -> Result:
        if not self._status.get("quiescent"):
            await exchange.wait(self.load(), "loading")
        answer = await exchange.ask()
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
        if not self._status.get("quiescent"):
            await exchange.wait(self.load(), "loading")
        return self._library.unlinked(await exchange.ask())

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """One file is checked at once, by rust-analyzer alone. Many are worth the compiler's time."""
        if exchange.on_trial:
            return await pulled(exchange)
        if not exchange.among_others:
            return await super().diagnostics(exchange)
        own = await pulled(exchange)
        if more := await self._compiler.errors_beside(own, exchange):
            exchange.notes.append("an error that only `cargo check` finds is listed even if it is older")
        return own + more

    def with_an_error(self, source: Source) -> str | None:
        return None if self._compiler.has_run else super().with_an_error(source)

    def path_for(self, path: Path) -> Path:
        return self._library.linked(path)

    def means_nothing(self, error: ResponseError) -> bool:
        return "Invalid offset" in error.message

    def close(self) -> None:
        super().close()
        self._library.close()

    def _stamp_downloads(self) -> dict[str, int | None]:
        """Fetching what a load lacked changes these folders, and maybe nothing in the workspace."""
        home = self.variables.get("CARGO_HOME") or os.path.expanduser("~/.cargo")
        folders = [*glob.glob(f"{glob.escape(home)}/registry/cache/*"), *glob.glob(f"{glob.escape(home)}/git/db")]
        return {folder: stamp_of(folder) for folder in (*folders, *filter(None, [self._library.folder]))}

    async def _problem(self, exchange: Exchange, answer: Result) -> str | None:
        """What failed to load. A crate apart from the queried one, such as fuzz/, counts if it holds the name."""
        message = str(self._status.get("message"))
        if self._status.get("health") == "error":
            return message
        own = max((path for path in self._projects if _holds(path, exchange.path)), key=len, default=None)
        for problem in filter(_PARTIAL.match, re.split(r"\n\n(?=Failed)", message)):
            other = next((path for path in self._projects if path != own and f"`{path}`" in problem), None)
            if other is None:
                return problem
            if exchange.searches:
                files = await self.feed.files(partial(_holds, other))
                if await unanswered(self.feed, exchange, answer, list(filter(self.is_source, files))):
                    return problem
        return None

    async def _is_linked(self, path: str) -> bool:
        if path not in self._linked and self._projects and is_inside(path, str(self.root)):
            try:
                params = {"textDocument": identifier(path)}
                if await self.client.connection.request("experimental/openCargoToml", params) is None:
                    return False
            except ResponseError:
                return True
            self._linked.add(path)
        return True

    def _on_status(self, params: Any) -> None:
        self._status = dict(params)


def _holds(manifest: str, path: str) -> bool:
    return is_inside(path, os.path.dirname(manifest))


def _manifest(path: str) -> dict[str, Any]:
    try:
        return tomllib.loads(peek(path) or "")
    except (ValueError, RecursionError):
        return {}


def _is_macro_crate(path: str) -> bool:
    return bool(re.search(r"^\s*proc[-_]macro\s*=\s*true", peek(path) or "", re.MULTILINE))


def _projects(root: str, manifests: list[str]) -> list[str]:
    """The manifests that no other's workspace takes in. rust-analyzer itself looks only one level down."""
    projects: dict[str, Any] = {}
    for path in sorted(manifests, key=len):
        above = [other for other in projects if _holds(other, path)]
        if above and _NOT_A_PROJECT.search(path, len(root)):
            continue
        workspace = _manifest(path).get("workspace")
        if workspace is not None or not any(_takes_in(other, projects[other], path) for other in above):
            projects[path] = workspace
    return list(projects)


def _takes_in(manifest: str, workspace: Any, path: str) -> bool:
    if not isinstance(workspace, dict):
        return False
    excluded = workspace.get("exclude") if isinstance(workspace.get("exclude"), list) else ()
    folder = os.path.dirname(manifest)
    return not any(is_inside(path, os.path.normpath(os.path.join(folder, str(name)))) for name in excluded or ())


RECORDS = [
    Record(
        "rust-analyzer",
        rank=40,
        language=Language("rust", extensions(rust=".rs")),
        commands={"rust-analyzer": "rustup component add rust-analyzer rust-src"},
        introduction=r"^rust-analyzer\b",
        cures={
            r"Unknown binary '?rust-analyzer|rust-analyzer.*(is not installed|unavailable)|rustup could not choose": (
                "this is a rustup proxy with no server behind it; run `rustup component add rust-analyzer rust-src`"
            )
        },
        environment={"CARGO_NET_OFFLINE": "true", "RUSTUP_AUTO_INSTALL": "0"},
        dialect=LINE_FEED_ONLY,
        sources=(".rs",),
        project_files=r"Cargo\.toml|build\.rs|\.?rust-(project\.json|analyzer\.toml|toolchain(\.toml)?)",
        pulls_settings=True,
        unchecked="these are rust-analyzer's own checks, which leave out borrows, lifetimes, most lints and some "
        "errors of types and imports; `cargo check` has the last word",
        heeds_open_texts=True,
        profile=RustAnalyzer,
    )
]
