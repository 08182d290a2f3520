"""Which Python environment a project uses. Most servers look for none, or only for `.venv`."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.kit.files import peek

_INTERPRETERS = (os.path.join("Scripts", "python.exe"), "python.exe") if os.name == "nt" else ("bin/python",)
_FOR_TESTS = re.compile(r"[/\\]\.(tox|nox|cache)[/\\]")


class Environment(NamedTuple):
    """`more` are the packages of other sub-projects' environments, as a server takes one interpreter."""

    home: str
    interpreter: str
    why: str
    more: Sequence[str] = ()


def _interpreter(home: str) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(home, name) for name in _INTERPRETERS)), None) if home else None


def environments(
    projects: Sequence[Path], inside: Iterable[str], variables: Mapping[str, str]
) -> Iterator[Environment]:
    """The best first. `projects` are the workspace and, for a nested worktree, the mounted one that it borrows from."""
    root = str(projects[0])
    found = sorted(
        (home for home in inside if not _FOR_TESTS.search(home, len(root))), key=lambda home: (home.count(os.sep), home)
    )
    below = [home for home in found if os.path.dirname(home) != root]
    conda, is_base = variables.get("CONDA_PREFIX", ""), variables.get("CONDA_DEFAULT_ENV") == "base"
    choices = [
        *((str(project / name), "the project's") for project in projects for name in (".venv", "venv")),
        (variables.get("VIRTUAL_ENV", ""), "VIRTUAL_ENV"),
        *((home, "the project's") for home in found if home not in below),
        ("" if is_base else conda, "the active conda environment"),  # base is active in every shell
        *((home, "a sub-project's") for home in below),
        (conda, "the active conda environment"),
    ]
    for home, why in choices:
        if interpreter := _interpreter(home):
            others = [other for other in below if other != home] if home in below else []
            yield Environment(home, interpreter, why, [folder for other in others for folder in packages_of(other)])


def packages_of(home: str) -> list[str]:
    patterns = (os.path.join(glob.escape(home), *parts, "site-packages") for parts in (("lib", "*"), ("Lib",)))
    return [folder for pattern in patterns for folder in glob.glob(pattern)]


def is_environment(folder: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in ("pyvenv.cfg", "conda-meta"))


def editables(packages: Iterable[str]) -> list[str]:
    """The folders that the `.pth` files in some folders of packages add to the search path."""
    files = [path for folder in packages for path in Path(folder).glob("*.pth")]
    named = (path.parent / line.strip() for path in files for line in (peek(path) or "").splitlines() if line.strip())
    return list(dict.fromkeys(os.path.realpath(each) for each in named if os.path.isdir(each)))
