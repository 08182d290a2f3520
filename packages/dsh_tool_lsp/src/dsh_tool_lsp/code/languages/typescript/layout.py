"""Scripts as prettier and biome format them, and the orders in which their imports are commonly kept."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from dsh_tool_lsp.code.languages.layout import CaselessSorter, FormatterSettings, Rank, Sortable, Sorter, Styling
from dsh_tool_lsp.code.languages.preferences import (
    Preferences,
    editor_preferences,
    fits_glob,
    folders_with_settings,
    json_preferences,
    preferred,
    preferred_words,
    table_at,
    typed_value,
)
from dsh_tool_lsp.code.languages.premises import Premises

_OPTION = re.compile(r"""(\w+)["']?[ \t]*[:=][ \t]*["']?(\w+)""")
_COMMAS: dict[str, Literal["literals", "none"]] = {"es5": "literals", "none": "none"}


class _ByDistance(CaselessSorter):
    """The runtime's modules, packages, aliases, and then paths from the farthest to the nearest."""

    def section(self, statement: Sortable) -> int:
        module = statement.module
        if module.startswith("."):
            return 3
        return 2 if module.startswith(("@/", "~", "#", "$")) else int(not module.startswith(("node:", "bun:")))

    def rank(self, statement: Sortable) -> Rank:
        parts = statement.module.lower().split("/")
        return self.section(statement), -parts.count(".."), parts


class _ByFirstName(CaselessSorter):
    def rank(self, statement: Sortable) -> Rank:
        return (re.findall(r"[\w$]+", re.sub(r"\b(import|export|type|as)\b", "", statement.text).lower())[:1],)


class ScriptLayout(Styling):
    def formatter(self, path: str, premises: Premises) -> FormatterSettings:
        folders = folders_with_settings(path, premises)
        own = next(filter(None, (_prettier(path, each, premises) or _biome(each, premises) for each in folders)), {})
        packages = [json_preferences(premises.read(each, "package.json")) for each in folders]
        is_set = bool(own) or any("prettier" in table_at(each, "devDependencies") for each in packages)
        editor = editor_preferences(path, premises)
        tab_width = preferred(own, "tabWidth", preferred(editor, "indent_size", preferred(editor, "tab_width", 2)))
        return FormatterSettings(
            preferred(own, "printWidth", preferred(editor, "max_line_length", 80)),
            is_set=is_set,
            indent="\t" if preferred(own, "useTabs", editor.get("indent_style") == "tab") else " " * tab_width,
            tab_width=tab_width,
            commas=_COMMAS.get(preferred(own, "trailingComma", _default_commas(packages)), "all"),
            pads_braces=preferred(own, "bracketSpacing", True),
            quote=("'" if own.get("singleQuote") else '"') if is_set else "",
            semicolons=preferred(own, "semi", True) if is_set else None,
        )

    def sorters(self, path: str, premises: Premises, arriving: Sequence[str]) -> Sequence[Sorter]:
        return _ByDistance(), CaselessSorter(), Sorter(), _ByFirstName()


def _default_commas(packages: Sequence[Preferences]) -> str:
    """It changed with prettier 3."""
    versions = (preferred(table_at(each, "devDependencies"), "prettier", "") for each in packages)
    return "es5" if any(each.lstrip("^~").startswith("2.") for each in versions) else "all"


def _prettier(path: str, folder: str, premises: Premises) -> Preferences:
    """Of settings that are a script or YAML, the plain values before any overrides."""
    text = premises.read(folder, ".prettierrc*") or premises.read(folder, "prettier.config.*")
    options = dict(table_at(json_preferences(premises.read(folder, "package.json")), "prettier"))
    options = options or dict(json_preferences(text))
    if text and not options:
        plain = re.sub(r"(?m)^\s*(//|#).*", "", text).partition("overrides")[0]
        options = {"overrides": [], **{key: typed_value(value) for key, value in _OPTION.findall(plain)}}
    for override in preferred(options, "overrides", list[Any]()):
        files = override.get("files") if isinstance(override, dict) else None
        globs = [files] if isinstance(files, str) else preferred_words({"files": files}, "files")
        if any(fits_glob(path, folder, each) for each in globs):
            options |= table_at(override, "options")
    return options


def _biome(folder: str, premises: Premises) -> Preferences:
    """As prettier would spell them."""
    whole = json_preferences(premises.read(folder, "biome.json*"))
    settings = {**table_at(whole, "formatter"), **table_at(whole, "javascript", "formatter")}
    if not whole or settings.get("enabled") is False:
        return {}
    return {
        "printWidth": settings.get("lineWidth"),
        "tabWidth": settings.get("indentWidth"),
        "useTabs": settings.get("indentStyle") != "space",
        "trailingComma": settings.get("trailingCommas") or settings.get("trailingComma"),
        "bracketSpacing": settings.get("bracketSpacing"),
        "singleQuote": settings.get("quoteStyle") == "single",
        "semi": settings.get("semicolons") != "asNeeded",
    }
