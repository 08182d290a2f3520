"""Python as ruff and black format it."""

import os
from collections.abc import Sequence

from dsh_tool_lsp.code.languages.layout import FormatterSettings, Sorter, Styling
from dsh_tool_lsp.code.languages.preferences import (
    Preferences,
    folders_with_settings,
    ini_preferences,
    preferred,
    preferred_words,
    table_at,
    toml_preferences,
)
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.python.sorting import Isort

_ISORT_SECTIONS = ((".isort.cfg", "settings"), (".isort.cfg", "isort"), ("setup.cfg", "isort"), ("tox.ini", "isort"))
_USUAL_SETTINGS: Sequence[Preferences] = (
    {},
    {"combine-as-imports": True},
    {"force-single-line": True, "order-by-type": False},
    {"force-single-line": True},
    {"force-sort-within-sections": True},
    {"order-by-type": False},
)
_HOOKS = ".pre-commit-config.yaml"


class PythonLayout(Styling):
    blank_lines = 2

    def formatter(self, path: str, premises: Premises) -> FormatterSettings:
        _, ruff = _ruff_settings(path, premises)
        folders = folders_with_settings(path, premises)
        black = next(filter(None, (_tool(each, "black", premises) for each in folders)), {})
        hooks = "".join(premises.read(each, _HOOKS) for each in folders)
        settings = {**ruff, **table_at(ruff, "format"), **black}
        tab_width = preferred(settings, "indent-width", 4)
        return FormatterSettings(
            preferred(settings, "line-length", 88),
            is_set=bool(settings) or "id: ruff-format" in hooks or "id: black" in hooks,
            indent="\t" if settings.get("indent-style") == "tab" else " " * tab_width,
            tab_width=tab_width,
            comma_breaks=not settings.get("skip-magic-trailing-comma"),
        )

    def sorters(self, path: str, premises: Premises, arriving: Sequence[str]) -> Sequence[Sorter]:
        top, ruff = _ruff_settings(path, premises)
        lint = {**ruff, **table_at(ruff, "lint")}
        settings = table_at(lint, "isort") or _isort_settings(path, premises)
        rules = {*preferred_words(lint, "select"), *preferred_words(lint, "extend-select")}
        is_set = bool(settings or rules & {"I", "I001", "ALL"})
        roots = [os.path.normpath(os.path.join(top, each)) for each in preferred_words(ruff, "src") or (".", "src")]
        return [Isort(each, path, roots, arriving) for each in ([settings] if is_set else _USUAL_SETTINGS)]

    def orders_of_exports(self) -> Sequence[Sorter]:
        return Isort({}, "", (), ()), *super().orders_of_exports()


def _tool(folder: str, name: str, premises: Premises) -> Preferences:
    return table_at(toml_preferences(premises.read(folder, "pyproject.toml")), "tool", name)


def _ruff_settings(path: str, premises: Premises) -> tuple[str, Preferences]:
    """The nearest, with their folder."""
    for folder in folders_with_settings(path, premises):
        own = premises.read(folder, ".ruff.toml") or premises.read(folder, "ruff.toml")
        if settings := toml_preferences(own) or _tool(folder, "ruff", premises):
            return folder, settings
    return premises.top, {}


def _isort_settings(path: str, premises: Premises) -> Preferences:
    """Those of isort itself, as ruff would spell them."""
    for folder in folders_with_settings(path, premises):
        tables = [table_at(ini_preferences(premises.read(folder, name)), key) for name, key in _ISORT_SECTIONS]
        if settings := next(filter(None, [*tables, _tool(folder, "isort", premises)]), None):
            return {key.replace("_", "-"): value for key, value in settings.items()}
    return {}
