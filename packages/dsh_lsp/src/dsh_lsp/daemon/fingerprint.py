"""The files that a mount reads once, at its start. When any of them changes, a daemon ends."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from dsh_lsp.config.merge import user_file
from dsh_lsp.daemon.address import Setup
from dsh_lsp.disk import stamp_of
from dsh_lsp.internal.trust import digest_of, trust_in
from dsh_lsp.kit.workspace import project_file


def fingerprint(setup: Setup) -> object:
    workspace, config, _ = setup
    own = project_file(Path(workspace))
    files = [user_file(), Path(config) if config else own]
    return [digest_of(path) for path in files], trust_in(Path(workspace)), _installed()


def _installed() -> list[tuple[str, int | None]]:
    """Each distribution's folder has its version in its name. Plugins count as well as our own."""
    found = []
    for folder in sys.path:
        with suppress(OSError):
            names = sorted(name for name in os.listdir(folder) if name.endswith(".dist-info"))
            found += [(name, stamp_of(os.path.join(folder, name, "METADATA"))) for name in names if "lsp" in name]
    return found


class Code:
    """The files of the modules in use, for an installation that is edited in place."""

    def __init__(self) -> None:
        self._stamps: dict[str, int | None] = {}

    def changed(self) -> bool:
        modules = [module for name, module in list(sys.modules.items()) if name.startswith("dsh_")]
        stamps = {path: stamp_of(path) for module in modules if (path := getattr(module, "__file__", None))}
        return any([self._stamps.setdefault(path, stamp) != stamp for path, stamp in stamps.items()])  # noqa: C419
