"""The configuration that a project's files pull in: what they extend, and what stands above the workspace."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dsh_lsp.kit.files import peek

_EXTENDS = re.compile(r"""\b(?:extends?|include)["']?\s*[:=]\s*(\[[^]]*\]|["'][^"'\n]*["'])""")
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")
_CONFIGURATION = re.compile(r".*\.(jsonc?|toml|ya?ml)")


def above(root: Path, names: str) -> list[str]:
    """The files with such names in the workspace's parents."""
    found = []
    for folder in root.parents:
        with suppress(OSError):
            found += [str(folder / name) for name in os.listdir(folder) if re.fullmatch(names, name)]
    return found


def extended(files: Iterable[str]) -> set[str]:
    """All that these extend, however indirectly, whether or not it exists yet. A file may have comments."""
    found: set[str] = set()
    waiting = list(files)
    while waiting:
        path = waiting.pop()
        for match in _EXTENDS.finditer(peek(path, 1 << 20) or ""):
            names = _QUOTED.findall(match[1])
            if match[0].startswith("include"):  # mostly a list of sources
                names = [name for name in names if _CONFIGURATION.fullmatch(name) and "*" not in name]
            new = {target for name in names for target in targets_of(Path(path).parent, name)} - found
            found |= new
            waiting += new
    return found


def targets_of(folder: Path, name: str) -> Iterator[str]:
    """The files that a name may mean, the likeliest first."""
    path = os.path.normpath(folder / name)
    packages = (
        () if name.startswith((".", "/")) else (each / "node_modules" / name for each in (folder, *folder.parents))
    )
    forms = [f"{stem}{ending}" for stem in (path, *packages) for ending in ("", ".json", f"{os.sep}tsconfig.json")]
    yield from list(filter(os.path.isfile, forms)) or forms[:2]
