"""Making Rust's standard library resolve without the network.

rust-analyzer loads it through `cargo metadata`, which needs the library's own dependencies from the registry.
Without them it loads a library with no prelude: `Vec`, `Option` and `println!` mean nothing, and every
reference that passes through one of them is lost. Shown the same crates with no `Cargo.toml` above them, it
joins them itself, and all of these resolve.
"""

import asyncio
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dsh_lsp import Location, Result
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.protocol.contents import locations_in, relocated
from dsh_lsp_stdio.wire.scratch import Scratch
from dsh_lsp_stdio.wire.toolchain import output_of


class Library:
    def __init__(self) -> None:
        self.folder: str | None = None
        """What to give as `cargo.sysrootSrc`. Given none, rust-analyzer has rustup download a missing library."""
        self.missing = False
        self._real: Path | None = None
        self._links: Scratch | None = None
        self._uris: tuple[str, str] | None = None
        """What a URI begins with below the links, and below the library itself."""

    async def find(self, root: Path, environment: Mapping[str, str]) -> None:
        sysroot, version = await asyncio.gather(
            output_of(["rustc", "--print", "sysroot"], root, environment),
            output_of(["rustc", "-vV"], root, environment),
        )
        host = re.search(r"^host: (\S+)", version, re.MULTILINE)
        if not sysroot or not host:
            return
        named = environment.get("RUST_SRC_PATH", "")
        self.folder = named if _is_library(named) else os.path.join(sysroot, "lib", "rustlib", "src", "rust", "library")
        self.missing = not _is_library(self.folder)
        if os.path.isfile(os.path.join(self.folder, "Cargo.toml")):
            command = ["cargo", "metadata", "--locked", "--format-version=1", f"--filter-platform={host[1]}"]
            if not await output_of(command, Path(self.folder), {**environment, "RUSTC_BOOTSTRAP": "1"}):
                self._link(Path(self.folder))

    def unlinked(self, answer: Result) -> Result:
        """The answer with the library's own paths, which outlast the links."""
        if self._uris is None:
            return answer
        links, real = self._uris
        if not any(item.uri.startswith(links) for item in locations_in(answer)):
            return answer
        return relocated(answer, lambda item: Location(item.uri.replace(links, real, 1), item.range))

    def linked(self, path: Path) -> Path:
        if self._real and self.folder and is_inside(str(path), str(self._real)):
            return Path(self.folder, path.relative_to(self._real))
        return path

    def close(self) -> None:
        if self._links:
            self._links.close()
        self._links = None

    def _link(self, library: Path) -> None:
        with suppress(OSError):  # then the server reports the failure, and it becomes a warning
            self._links = Scratch()
            for crate in filter(Path.is_dir, library.iterdir()):
                Path(self._links.path, crate.name).symlink_to(crate, target_is_directory=True)
            self.folder, self._real = self._links.path, library.resolve()
            self._uris = f"{Path(self.folder).as_uri()}/", f"{self._real.as_uri()}/"


def _is_library(folder: str) -> bool:
    return os.path.isabs(folder) and os.path.isdir(os.path.join(folder, "core"))
