"""What a move does to PHP's namespaces. An autoloader finds a class in the folders that spell its namespace."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.premises import Premises, folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable, path_from
from dsh_tool_lsp.code.languages.relocating.sheets import Sheet
from dsh_tool_lsp.code.languages.values import Sort


def namespace_of(sheet: Sheet) -> str:
    return "".join(each.text for each in sheet.captured("package")[:1])


def classes_of(sheet: Sheet) -> list[str]:
    return [each.name for each in sheet.declarations if each.sort is Sort.TYPE and each.name]


def in_namespace(namespace: str, name: str) -> str:
    return f"{namespace}\\{name}".strip("\\")


class Renamespacing:
    def __init__(self, move: Relocation) -> None:
        self._move = move
        sheets = [move.read(each) for each in move.files if each.endswith(".php")]
        changing = ((each, self._namespace_after(each)) for each in sheets if namespace_of(each) and classes_of(each))
        self.new_namespaces = {sheet.path: new for sheet, new in changing if new != namespace_of(sheet)}
        """By a file's path, if that changes."""
        self.classes = {
            in_namespace(namespace_of(move.read(path)), name): in_namespace(new, name)
            for path, new in self.new_namespaces.items()
            for name in classes_of(move.read(path))
        }
        """The new full name of each, by today's."""

    def _namespace_after(self, sheet: Sheet) -> str:
        move, old = self._move, namespace_of(sheet)
        folder, new_folder = os.path.dirname(sheet.path), os.path.dirname(move.files[sheet.path])
        mapped = list(_autoloaded(sheet.path, move.premises))
        is_autoloaded = _namespace_at(folder, mapped) == old
        roots = mapped if is_autoloaded else list(_mirrored(folder, old))
        roots = [*_autoloaded(move.files[sheet.path], move.premises), *roots] if is_autoloaded else roots
        new = _namespace_at(new_folder, [(move.after(root), prefix) for root, prefix in roots])
        if new is None and not is_autoloaded:
            return old
        if not new:
            raise Unmovable(f"no autoloader gives {move.name_of(new_folder)} a namespace")
        for part in new.split("\\"):
            if not part.isidentifier():
                raise Unmovable(f'"{part}" is no valid name for a namespace')
        return new


def _namespace_at(folder: str, roots: list[tuple[str, str]]) -> str | None:
    holding = (each for each in roots if is_at_or_in(folder, each[0]))
    root, prefix = max(holding, key=lambda each: len(each[0]), default=("", ""))
    below = relative(folder, root).replace("/", "\\") if root and root != folder else ""
    return in_namespace(prefix, below) if root else None


def _autoloaded(path: str, premises: Premises) -> Iterator[tuple[str, str]]:
    """The folders of the nearest `composer.json`, each with its namespace."""
    top = next((each for each in folders_above(path) if premises.has(each, "composer.json")), None)
    if top is None:
        return
    with suppress(ValueError, AttributeError, TypeError):
        manifest = json.loads(premises.read(top, "composer.json"))
        for key in ("autoload", "autoload-dev"):
            for prefix, folders in manifest.get(key, {}).get("psr-4", {}).items():
                for folder in [folders] if isinstance(folders, str) else folders:
                    yield path_from(top, folder), prefix.strip("\\")


def _mirrored(folder: str, namespace: str) -> Iterator[tuple[str, str]]:
    """With no such setting: the folder above those that spell the end of a namespace, if any do."""
    root, parts = folder, namespace.split("\\")
    while parts and os.path.basename(root) == parts[-1]:
        root, parts = os.path.dirname(root), parts[:-1]
    if root != folder:
        yield root, "\\".join(parts)
