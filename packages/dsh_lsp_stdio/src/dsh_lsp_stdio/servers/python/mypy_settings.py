"""What a project's settings say of mypy: that it is run, on which files, and with which rules. All of it blocks."""

import configparser
import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.servers.scripts import runs_of

_SETTINGS = ("mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")
_RUN_FROM = ("tox.ini", "Makefile", "justfile", "scripts/*", ".github/workflows/*.y*ml", ".gitlab-ci.yml")
_DEFAULT_OF_TOX = re.compile(r"\{posargs:?([^}]*)\}")
_ONLY_FOR_THAT_RUN = re.compile(r"--(install-types|non-interactive|no-incremental|cache-dir|junit|output|.*-report).*")
_NAMES_FILES = ("-p", "--package", "-m", "--module")
_TAKES_A_WORD = ("--cache-dir", "--junit-xml", "--output")
_NOT_CHECKED = ("docs", "doc", "examples", "build", "dist")

Section = Mapping[str, Any]


class Settings(NamedTuple):
    common: Section
    overrides: Sequence[tuple[str, Section]] = ()
    """Each with its pattern of modules."""

    def sections_for(self, module: str) -> list[Section]:
        """The one that wins comes last. `a.*` takes `a` too."""
        fitting = [each for each in self.overrides if fnmatchcase(module, each[0]) or each[0] == f"{module}.*"]
        fitting.sort(key=lambda each: ("*" not in each[0], len(each[0])))
        return [self.common, *(section for _, section in fitting)]


def settings_in(folder: Path, named: str | None = None) -> Settings | None:
    """Of the first file that has some, as mypy takes them."""
    for name in [named] if named else _SETTINGS:
        text = peek(folder / name) or ""
        with suppress(ValueError, LookupError, TypeError, configparser.Error):
            return _of_toml(text) if name.endswith(".toml") else _of_ini(text)
    return None


def _of_toml(text: str) -> Settings:
    table = tomllib.loads(text)["tool"]["mypy"]
    overrides = [(pattern, each) for each in table.get("overrides", ()) for pattern in listed(each["module"])]
    return Settings(table, overrides)


def _of_ini(text: str) -> Settings:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    names = [name for name in parser.sections() if name.startswith("mypy-")]
    overrides = [(pattern, dict(parser[name])) for name in names for pattern in listed(name.removeprefix("mypy-"))]
    return Settings({} if overrides and "mypy" not in parser else dict(parser["mypy"]), overrides)


def listed(value: object) -> list[str]:
    """A list may be written as one string, with commas."""
    items = value if isinstance(value, list) else str(value).split(",")
    return [text for each in items if (text := str(each).strip())]


def is_true(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "on", "1")


def arguments_in(workspace: Path) -> list[str] | None:
    """Those of the project's own command line. Else none, if its settings name the files; else its packages."""
    settings = settings_in(workspace)
    names_files = bool(settings) and not {"files", "packages", "modules"}.isdisjoint(
        settings.common if settings else ()
    )
    runs = list(_runs_in(workspace))
    for words in runs:
        if names_files or _names_files(words, workspace):
            return words
    hooks = peek(workspace / ".pre-commit-config.yaml") or ""
    if settings is None and not runs and "mirrors-mypy" not in hooks:
        return None
    if names_files:
        return []
    # That hook's own default. It is run with few packages installed.
    lenient = ["--ignore-missing-imports"] if settings is None and not runs else []
    return [*lenient, *_sources_in(workspace)]


def _runs_in(workspace: Path) -> Iterator[list[str]]:
    """Without those that need a variable, or a file that is not here."""
    for path in (each for pattern in _RUN_FROM for each in sorted(workspace.glob(pattern))):
        text = _DEFAULT_OF_TOX.sub(r"\1", peek(path, 1 << 20) or "").replace("{toxinidir}", ".")
        for words in runs_of("mypy", text):
            is_a_requirement = not words and path.name == "tox.ini"
            if not is_a_requirement and not any(sign in word for word in words for sign in "${*"):
                yield _for_every_run(words)


def _for_every_run(words: Sequence[str]) -> list[str]:
    kept = list[str]()
    for before, word in zip(["", *words], words, strict=False):
        is_its_value = before in _TAKES_A_WORD or (before.startswith("--") and before.endswith("-report"))
        if not (_ONLY_FOR_THAT_RUN.fullmatch(word) or is_its_value):
            kept.append(word)
    return kept


def _names_files(words: Sequence[str], workspace: Path) -> bool:
    paths = (workspace / word for word in words if not word.startswith("-"))
    is_source = (each.is_dir() or (each.suffix in (".py", ".pyi") and each.exists()) for each in paths)
    return any(is_source) or any(word.partition("=")[0] in _NAMES_FILES for word in words)


def _sources_in(workspace: Path) -> list[str]:
    """The whole folder, unless it has packages. Scripts beside those often share a name, which mypy refuses."""
    packages = {path.parent.name for path in workspace.glob("*/__init__.py")}.difference(_NOT_CHECKED)
    if any(workspace.glob("src/*/__init__.py")):
        packages.add("src")
    return sorted(each for each in packages if not each.startswith((".", "-", "@"))) or [os.curdir]
