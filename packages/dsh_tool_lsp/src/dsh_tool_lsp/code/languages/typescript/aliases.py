"""The names that a project's settings give to its files and folders."""

import json
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from dsh_tool_lsp.code.languages.premises import Premises, folders_above
from dsh_tool_lsp.code.languages.relocating.relocation import path_from

_NO_JSON = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])')
_CONFIGS = ("tsconfig.json", "jsconfig.json")
_USUALLY_BUILT = ("dist", "lib", "build", "dist/esm", "dist/cjs", "dist/types")
_MAX_CONFIGS = 20


class PathAlias(NamedTuple):
    """A `*` stands for the same text in both. `target` is an absolute path."""

    pattern: str
    target: str

    def path_for(self, module: str) -> str | None:
        star = _star_of(self.pattern, module)
        return None if star is None else os.path.normpath(self.target.replace("*", star))

    def module_for(self, path: str) -> str | None:
        star = _star_of(self.target, path)
        return None if star is None else self.pattern.replace("*", star.replace(os.sep, "/"))


def _star_of(pattern: str, text: str) -> str | None:
    head, star, tail = pattern.partition("*")
    if not star:
        return "" if pattern == text else None
    fits = text.startswith(head) and text.endswith(tail) and len(text) > len(head) + len(tail)
    return text[len(head) : len(text) - len(tail)] if fits else None


@lru_cache(maxsize=64)
def settings_in(text: str) -> dict[str, Any]:
    """JSON that may have comments and trailing commas. Empty if it is no object."""
    for pattern in (_NO_JSON, _LAST_COMMA):
        text = pattern.sub(lambda match: match[1] or "", text)
    try:
        return _table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _strings(value: object) -> Iterator[str]:
    """At any depth, as the conditions of `exports` have them."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _nearest(path: str, names: tuple[str, ...], premises: Premises) -> str | None:
    own = premises.own_folders_above(path)
    return next((os.path.join(each, name) for each in own for name in names if premises.has(each, name)), None)


def _read(path: str, premises: Premises) -> dict[str, Any]:
    folder, name = os.path.split(path)
    return settings_in(premises.read(folder, name)) if name and "*" not in name else {}


def _configs(first: str, premises: Premises) -> list[str]:
    """With those that it extends, and those beside it to which it only refers."""
    found = [first]
    for path in found:
        folder, settings = os.path.dirname(path), _read(path, premises)
        extended = [path_from(folder, each) for each in _strings(settings.get("extends")) if each.startswith(".")]
        referred = (path_from(folder, each) for each in _strings(settings.get("references")))
        more = [*reversed(extended), *(each for each in referred if each.endswith(".json"))]
        named = (each if each.endswith(".json") else f"{each}.json" for each in more)
        found += [each for each in named if each not in found and len(found) < _MAX_CONFIGS]
    return found


def base_of(config: str, premises: Premises) -> str | None:
    """Its `baseUrl`."""
    return _folder_set(config, "baseUrl", premises)


def _folder_set(config: str, option: str, premises: Premises) -> str | None:
    for path in _configs(config, premises):
        folder = _table(_read(path, premises).get("compilerOptions")).get(option)
        if isinstance(folder, str):
            return path_from(os.path.dirname(path), folder)
    return None


def built_folders(path: str, premises: Premises) -> Iterator[tuple[str, str, bool]]:
    """A folder of sources, one that mirrors it once it is built, and whether the settings say so."""
    config, manifest = _nearest(path, _CONFIGS, premises), _nearest(path, ("package.json",), premises)
    if manifest:
        top = os.path.dirname(manifest)
        yield from ((os.path.join(top, "src"), path_from(top, each), False) for each in _USUALLY_BUILT)
    if config and (built := _folder_set(config, "outDir", premises)):
        yield _folder_set(config, "rootDir", premises) or path_from(os.path.dirname(config), "src"), built, True


def aliases_for(importer: str, premises: Premises) -> list[PathAlias]:
    """In the order in which they are tried."""
    aliases = list[PathAlias]()
    if config := _nearest(importer, _CONFIGS, premises):
        base = base_of(config, premises)
        for path in _configs(config, premises):
            paths = _table(_table(_read(path, premises).get("compilerOptions")).get("paths"))
            aliases += _aliases(paths, base or os.path.dirname(path))
        if base:
            aliases.append(PathAlias("*", os.path.join(base, "*")))
    if manifest := _nearest(importer, ("package.json",), premises):
        aliases += _aliases(_table(_read(manifest, premises).get("imports")), os.path.dirname(manifest))
    return sorted(aliases, key=lambda each: ("*" in each.pattern, -len(each.pattern.partition("*")[0])))


def aliases_of_package(path: str, premises: Premises) -> list[PathAlias]:
    """Those by which other packages name the files of the one that holds a path."""
    manifest = _nearest(path, ("package.json",), premises)
    settings = _read(manifest, premises) if manifest else {}
    name = settings.get("name")
    if not manifest or not isinstance(name, str):
        return []
    exports = _table(settings.get("exports")) if "exports" in settings else {"./*": "./*"}
    return _aliases(
        {name + key[1:]: each for key, each in exports.items() if key[:2] == "./"}, os.path.dirname(manifest)
    )


def is_dependency(module: str, importer: str, premises: Premises) -> bool:
    """Whether a manifest above the importer asks for the package that a module begins with."""
    package = "/".join(module.split("/")[: 2 if module.startswith("@") else 1])
    manifests = (_read(os.path.join(each, "package.json"), premises) for each in folders_above(importer))
    lists = (_table(value) for each in manifests for key, value in each.items() if key.endswith("ependencies"))
    return any(package in each for each in lists)


def _aliases(table: dict[str, Any], folder: str) -> list[PathAlias]:
    return [PathAlias(key, path_from(folder, each)) for key, value in table.items() for each in _strings(value)]
