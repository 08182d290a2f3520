"""Reading a `tsconfig.json` or a `package.json`, and making a place for one that stands in. All of it blocks."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from dsh_lsp.agents import jsonc
from dsh_lsp.internal.paths import link
from dsh_lsp.kit.files import peek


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
