"""All that a mount takes in once, at its start. When any of it differs, a daemon gives way to a new one."""

import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dsh_lsp.config.merge import project_file, user_file
from dsh_lsp.config.trust import digest_of, is_trusted
from dsh_lsp.daemon.address import Setup
from dsh_lsp.disk import stamp_of
from dsh_lsp.kit.files import peek

# What toolchains read. Shells and agents set many others anew for each command.
_RELEVANT = re.compile(
    r"PATH|HOME|(OM)?DSH_HOME|LANG|LC_(ALL|CTYPE)|XDG_(CONFIG|CACHE|DATA)_HOME|VIRTUAL_ENV|CONDA_(PREFIX|DEFAULT_ENV)|"
    r"PYTHON(PATH|HOME|UTF8|USERBASE)|PYENV_VERSION|GO[A-Z0-9]+|CC|CXX|C(PP|XX)?FLAGS|CPATH|SDKROOT|CLASSPATH|"
    r"\w+_(INCLUDE|LIBRARY)_PATH|(CGO|CARGO|NODE|JAVA|JDK|MAVEN|GRADLE|DART|PUB|FLUTTER|LUA|PHP|COMPOSER|PKG_CONFIG)_\w+|"
    r"RUST\w+"
)


def fingerprint(setup: Setup, environment: Mapping[str, str]) -> object:
    workspace, config, _ = setup
    own = project_file(Path(workspace))
    files = [user_file(), Path(config) if config else own]
    named = {name for path in files for name in re.findall(r"\$\{(\w+)", (peek(path) or "").replace("\0", ""))}
    variables = {name: value for name, value in environment.items() if name in named or _RELEVANT.fullmatch(name)}
    return [digest_of(path) for path in files], is_trusted(own), variables, _installed()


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
