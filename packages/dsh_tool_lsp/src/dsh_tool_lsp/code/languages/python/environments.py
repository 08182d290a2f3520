"""The Python that a project's tests are run with, and what the project says that they need."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.runners import SettingsTable, folder_with, is_on_path, program_argument

_USUAL_NAMES = (".venv", "venv", "env", ".env")
_MANAGERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_COMMON_LOCK, _WITH_COMMON_LOCK = "pylock.toml", ("pdm", "pipenv")
"""Its name does not say whose it is, but a table of pyproject.toml does."""
_REQUIREMENTS = ("*requirements*.txt", "*requirements*.in", "requirements/*.txt", "tests/requirements*.txt")


class VirtualEnvironment(NamedTuple):
    folder: Path
    python: str

    def _installed(self, pattern: str) -> Iterator[Path]:
        yield from self.folder.glob(f"lib/*/site-packages/{pattern}")
        yield from self.folder.glob(f"Lib/site-packages/{pattern}")

    def has(self, package: str) -> bool:
        return any(self._installed(package))

    def leads_to(self, sources: str) -> bool:
        """Whether a folder is installed as it stands, so that a change to it is seen."""
        links = [*self._installed("*.pth"), *self._installed("_*editable*.py")]
        return any(sources in (peek(each) or "") for each in links)


class Interpreter(NamedTuple):
    words: tuple[str, ...]
    environment: VirtualEnvironment | None = None
    is_managed: bool = False

    def finds(self, sources: str) -> bool:
        return self.environment.leads_to(sources) if self.environment else self.is_managed


def interpreter_for(path: str, folder: str, runner: str, premises: Premises) -> Interpreter:
    """For a test file that is run in a folder. `runner` is the package that it needs, if any."""
    environments = list(_environments_above(path, premises))
    fit = [each for each in environments if not runner or each.has(runner)]
    if not fit and (words := _manager(path, runner, premises)):
        return Interpreter((*words, "python"), is_managed=True)
    if environments:
        chosen = (fit or environments)[0]
        return Interpreter((program_argument(chosen.python, folder),), chosen)
    return Interpreter(("python3" if is_on_path("python3") and not is_on_path("python") else "python",))


def _environments_above(path: str, premises: Premises) -> Iterator[VirtualEnvironment]:
    for above in map(Path, premises.own_folders_above(path)):
        others = sorted(each.parent for each in above.glob("*/pyvenv.cfg"))
        for folder in dict.fromkeys([*(above / name for name in _USUAL_NAMES), *others]):
            python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
            if os.path.isfile(folder / "pyvenv.cfg") and os.path.isfile(python):
                yield VirtualEnvironment(folder, str(python))


def _manager(path: str, runner: str, premises: Premises) -> tuple[str, ...]:
    """A lock file alone does not tell: the packages may have been installed without its tool."""
    folder = folder_with([*_MANAGERS, _COMMON_LOCK], path, premises)
    if folder is None:
        return ()
    tools = [tool for lock, tool in _MANAGERS.items() if premises.has(folder, lock)]
    tools += [each for each in _WITH_COMMON_LOCK if each in SettingsTable.read(folder, "pyproject.toml")["tool"]]
    tool = next(filter(is_on_path, tools), None)
    if tool == "uv":
        own = folder_with(["pyproject.toml"], path, premises) or folder
        return ("uv", "run", "--frozen", *_part_with(runner, SettingsTable.read(own, "pyproject.toml")))
    return (tool, "run") if tool else ()


def _part_with(package: str, manifest: SettingsTable) -> list[str]:
    """The option by which uv takes in a package that it would leave out."""
    groups, extras = manifest["dependency-groups"], manifest["project"]["optional-dependencies"]
    if package not in _names([*manifest["project"].strings("dependencies"), *groups.strings("dev")]):
        for option, parts in (("--group", groups), ("--extra", extras)):
            for name in parts.entries:
                if package in _names(parts.strings(name)):
                    return [f"{option}={name}"]
    return []


def required_packages(folder: str, premises: Premises) -> set[str]:
    """The names of those that a folder's settings ask for, for any purpose."""
    manifest = SettingsTable.read(folder, "pyproject.toml")
    project, tools = manifest["project"], manifest["tool"]
    lists = [project["optional-dependencies"], manifest["dependency-groups"], tools["pdm"]["dev-dependencies"]]
    lines = [*project.strings("dependencies"), *tools["uv"].strings("dev-dependencies")]
    lines += [line for table in lists for name in table.entries for line in table.strings(name)]
    for table in (tools["poetry"]["group"], tools["hatch"]["envs"]):
        for name in table.entries:
            lines += [*table[name]["dependencies"].entries, *table[name].strings("dependencies")]
    lines += tools["poetry"]["dev-dependencies"].entries
    for pattern in (*_REQUIREMENTS, "Pipfile", "tox.ini", "setup.cfg"):  # each has a line for a package
        lines += premises.read(folder, pattern).splitlines()
    return _names(lines)


def _names(requirements: Iterable[str]) -> set[str]:
    names = (re.match(r"\s*(?:deps\s*=\s*)?([\w.-]+)", each) for each in requirements)
    return {each[1].lower().replace("_", "-") for each in names if each}
