"""Reading a `tsconfig.json` or a `package.json`, and making a place for one that stands in. All of it blocks."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from dsh_lsp.agents import jsonc
from dsh_lsp.internal.paths import link, real_path
from dsh_lsp.kit.files import peek
from dsh_lsp_stdio.servers.chains import targets_of

_LISTS_OF_SOURCES = ("files", "include", "exclude")
_FOLDERS = ("rootDir", "outDir", "declarationDir", "baseUrl")
_LISTS_OF_FOLDERS = ("typeRoots", "rootDirs")
_OWN_FOLDER = "${configDir}"


class Settings(NamedTuple):
    """A configuration with all that it extends. Each path in it is absolute."""

    path: str
    options: dict[str, Any]
    sources: dict[str, list[str]]
    """Those of `files`, `include` and `exclude` that are written."""
    read_from: list[str]


def settings_of(config: str) -> Settings:
    """`tsc --showConfig` would say the same, in half a second for each project."""
    found, base_of_paths = Settings(config, {}, {}, _chain_of(config, set())), os.path.dirname(config)

    def absolute(name: object, folder: str) -> str:
        return os.path.normpath(os.path.join(folder, str(name).replace(_OWN_FOLDER, os.path.dirname(config))))

    for path in found.read_from:
        content, folder = read_json(path), os.path.dirname(path)
        for key in (each for each in _LISTS_OF_SOURCES if isinstance(content.get(each), list)):
            found.sources[key] = [absolute(name, folder) for name in content[key]]
        options = content.get("compilerOptions")
        for key, value in options.items() if isinstance(options, dict) else ():
            found.options[key] = value
            if value is None:
                del found.options[key]
            elif key in _FOLDERS:
                found.options[key] = absolute(value, folder)
            elif key in _LISTS_OF_FOLDERS:
                found.options[key] = [absolute(name, folder) for name in strings_in(value)]
            elif key == "paths":
                base_of_paths = folder
    base, paths = found.options.get("baseUrl", base_of_paths), found.options.get("paths")
    aliases = paths.items() if isinstance(paths, dict) else ()
    found.options["paths"] = {alias: [absolute(name, base) for name in strings_in(names)] for alias, names in aliases}
    return found


def _chain_of(config: str, seen: set[str]) -> list[str]:
    """The one that wins comes last."""
    names = strings_in(read_json(config).get("extends"))
    bases = (real_path(next(targets_of(Path(config).parent, name))) for name in names)
    return [*(each for base in bases if base not in seen for each in _chain_of(base, {*seen, config})), config]


def strings_in(value: object) -> Iterator[str]:
    """At any depth."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from strings_in(each)


def read_json(path: str | Path) -> dict[str, Any]:
    """Empty if it is missing or faulty, which the compiler then says in its own words."""
    with suppress(ValueError, RecursionError):
        if isinstance(content := jsonc.loads(peek(path) or ""), dict):
            return content
    return {}


def config_at(folder: str | Path, name: str) -> str:
    """A project is named by its file, or by the folder of its `tsconfig.json`."""
    path = os.path.normpath(os.path.join(folder, name))
    return path if path.endswith(".json") and not os.path.isdir(path) else os.path.join(path, "tsconfig.json")


def references_of(config: str) -> list[str]:
    """They are not inherited."""
    written = read_json(config).get("references")
    names = (each.get("path") for each in written if isinstance(each, dict)) if isinstance(written, list) else ()
    return [config_at(os.path.dirname(config), name) for name in names if isinstance(name, str)]


def is_solution(config: str) -> bool:
    """Whether it only lists other projects."""
    content = read_json(config)
    lists_files = content.get("files") or content.get("include") or content.keys().isdisjoint(["files", "include"])
    return bool(content.get("references")) and not lists_files


def folder_like(config: str, folder: Path) -> Path:
    """A folder in another, above which the same packages are found as above a configuration. `types` needs that."""
    for packages in filter(os.path.isdir, (each / "node_modules" for each in reversed(Path(config).parents))):
        folder /= "_"
        folder.mkdir(parents=True, exist_ok=True)
        if not os.path.lexists(folder / "node_modules"):
            link(str(packages), str(folder / "node_modules"))
    return folder
