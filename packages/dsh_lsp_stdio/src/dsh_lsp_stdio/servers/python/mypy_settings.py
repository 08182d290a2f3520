"""What a project's settings say of mypy: its rules, for all modules and for some. All of it blocks."""

import configparser
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.kit.files import peek

_SETTINGS = ("mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")

Section = Mapping[str, Any]


class MypySettings(NamedTuple):
    common: Section
    overrides: Sequence[tuple[str, Section]] = ()
    """Each with its pattern of modules."""

    def sections_for(self, module: str) -> list[Section]:
        """The one that wins comes last. `a.*` takes `a` too."""
        fitting = [each for each in self.overrides if fnmatchcase(module, each[0]) or each[0] == f"{module}.*"]
        fitting.sort(key=lambda each: ("*" not in each[0], len(each[0])))
        return [self.common, *(section for _, section in fitting)]


def settings_in(folder: Path, named: str | None = None) -> MypySettings | None:
    """Of the first file that has some, as mypy takes them."""
    for name in [named] if named else _SETTINGS:
        text = peek(folder / name) or ""
        with suppress(ValueError, LookupError, TypeError, configparser.Error):
            return _of_toml(text) if name.endswith(".toml") else _of_ini(text)
    return None


def _of_toml(text: str) -> MypySettings:
    table = tomllib.loads(text)["tool"]["mypy"]
    overrides = [(pattern, each) for each in table.get("overrides", ()) for pattern in listed(each["module"])]
    return MypySettings(table, overrides)


def _of_ini(text: str) -> MypySettings:
    parser = configparser.RawConfigParser(strict=False)
    parser.read_string(text)
    names = [name for name in parser.sections() if name.startswith("mypy-")]
    overrides = [(pattern, dict(parser[name])) for name in names for pattern in listed(name.removeprefix("mypy-"))]
    return MypySettings({} if overrides and "mypy" not in parser else dict(parser["mypy"]), overrides)


def listed(value: object) -> list[str]:
    """A list may be written as one string, with commas."""
    items = value if isinstance(value, list) else str(value).split(",")
    return [text for each in items if (text := str(each).strip())]


def is_on(value: object) -> bool:
    return str(value).lower() in ("true", "yes", "on", "1")
