"""Running Cargo so that it writes nothing in the project."""

import hashlib
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dsh_lsp_stdio.wire.toolchain import Ran, output_of, run

# The option is not stable yet, so it is turned on as rust-analyzer does that for its own runs.
_AS_NIGHTLY = {"__CARGO_TEST_CHANNEL_OVERRIDE_DO_NOT_USE_THIS": "nightly"}


class OtherLock(NamedTuple):
    """What has Cargo keep its lock file elsewhere."""

    arguments: list[str]
    variables: dict[str, str]


class Cargo(NamedTuple):
    version: tuple[int, ...]
    host_filter: list[str]
    """The argument that leaves out other platforms' dependencies, which are not downloaded."""
    variables: Mapping[str, str]
    scratch: str

    @classmethod
    async def find(cls, folder: Path, variables: Mapping[str, str], scratch: str) -> "Cargo":
        said = await output_of(["cargo", "-vV"], folder, variables)
        version = re.match(r"cargo (\d+)\.(\d+)", said)
        host_filter = [f"--filter-platform={host}" for host in re.findall(r"(?m)^host: (\S+)", said)]
        return cls(tuple(map(int, version.groups())) if version else (), host_filter, variables, scratch)

    def other_lock(self, manifest: str) -> OtherLock:
        """It starts as a copy of the project's. A Cargo that is too old for that may not change the project's."""
        copy = Path(self.scratch, hashlib.sha256(os.fsencode(manifest)).hexdigest()[:16], "Cargo.lock")
        copy.parent.mkdir(exist_ok=True)
        with suppress(OSError):
            shutil.copyfile(lock_of(manifest) or "", copy)
        if self.version >= (1, 95):
            moved = {"CARGO_UNSTABLE_LOCKFILE_PATH": "true", "CARGO_RESOLVER_LOCKFILE_PATH": str(copy)}
            return OtherLock([], _AS_NIGHTLY | moved)
        if self.version >= (1, 83):
            return OtherLock(["-Zunstable-options", "--lockfile-path", str(copy)], _AS_NIGHTLY)
        return OtherLock(["--locked"], {})

    async def run(self, words: Sequence[str], manifest: str, folder: Path, seconds: float | None = None) -> Ran:
        """Cargo reads the settings of `folder` and of those above it, and not those beside the manifest."""
        lock = self.other_lock(manifest)
        command = ["cargo", words[0], "--manifest-path", manifest, *lock.arguments, *words[1:]]
        return await run(command, folder, {**self.variables, **lock.variables}, seconds)


def lock_of(manifest: str) -> Path | None:
    """A member's is that of its workspace."""
    return next(filter(os.path.isfile, (folder / "Cargo.lock" for folder in Path(manifest).parents)), None)
