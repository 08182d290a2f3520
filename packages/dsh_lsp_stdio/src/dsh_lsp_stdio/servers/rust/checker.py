"""Cargo, as the project's checker. It needs no server to have loaded, and keeps none from answering."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from dsh_lsp.disk import DiskChange
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.protocol.decode import decode, problems
from dsh_lsp_stdio.servers.checker import Checker, NoVerdict, Verdict
from dsh_lsp_stdio.servers.rust.analyzer import OFFLINE, RUST
from dsh_lsp_stdio.servers.rust.cargo import Cargo
from dsh_lsp_stdio.servers.rust.compiler import CHECK, Compiled, Compiler
from dsh_lsp_stdio.servers.rust.export import build_area
from dsh_lsp_stdio.servers.rust.manifests import is_manifest, is_nested, projects_among, run_code


class CargoCheck(Checker):
    name, language, install = "cargo", RUST, "rustup default stable"
    _compiled: Compiled
    _compiler: Compiler | None = None

    @classmethod
    def is_run_by(cls, program: str, arguments: Sequence[str]) -> bool:
        return program == cls.name and list(arguments[:1]) in (["check"], ["clippy"])

    @classmethod
    def arguments_in(cls, workspace: Path, files: Sequence[str]) -> list[str] | None:
        return list(CHECK) if any(map(is_manifest, files)) else None

    @cached_property
    def cache(self) -> Path:
        """The dependencies that were built for one export serve the next."""
        if self.export is None:
            return self.cache_of_origin
        with suppress(OSError):
            return self.hold(build_area(self.export, self.root))
        return self.scratch

    @property
    def variables(self) -> dict[str, str]:
        return {**OFFLINE, **super().variables}

    async def check(self, changes: Sequence[DiskChange]) -> Verdict:
        if self._compiler is None or any(is_manifest(each.path) or "toolchain" in each.path for each in changes):
            self._compiler = await self._new_compiler()
        self.is_launched.set()
        compiled = self._compiled = await self._compiler.check()
        if compiled.failures:
            raise NoVerdict(next(iter(compiled.failures.values())))
        decoded = {path: decode(problems, items, Path(path).as_uri()) for path, items in compiled.problems.items()}
        faults = {path: list(each.problems or ()) for path, each in decoded.items()}
        # Of a crate that has not compiled, the files are not known.
        return Verdict(faults, None if compiled.has_errors else compiled.files, stops_at_errors=True)

    async def _new_compiler(self) -> Compiler:
        manifests = await self.feed.files(is_manifest)
        projects = await asyncio.to_thread(projects_among, str(self.root), manifests)
        outermost = [path for path in projects if not is_nested(path, projects)]
        if not outermost:
            raise NoVerdict("the workspace has no Cargo.toml")
        needs_a_shadow = bool(self.export) and await asyncio.to_thread(run_code, manifests)
        variables = await asyncio.to_thread(lambda: self.variables)
        variables["PATH"] = os.pathsep.join([os.path.dirname(self.launch.program), variables.get("PATH", "")])
        cargo = await Cargo.find(self.root, variables, str(self.scratch))
        return Compiler(cargo, outermost, self.arguments or CHECK, self.export if needs_a_shadow else None)

    def rules_off(self, path: str) -> Sequence[Rule]:
        return ()

    def inactive_lines(self, path: str) -> Sequence[range] | None:
        return self._compiled.inactive_lines(path) if path in self._compiled.files else None


CHECKERS = [CargoCheck]
