"""Which module a file means by a name today, and what it must call that module after a move."""

import os
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import folders_above, is_at_or_in
from dsh_tool_lsp.code.languages.python.modules import PythonModules
from dsh_tool_lsp.code.languages.python.naming import (
    PACKAGE_FILE,
    absolute_name,
    is_module,
    is_module_name,
    is_package,
    is_settled_root,
    is_standard,
    module_at,
    relative_name,
    roots_for,
    search_root,
)
from dsh_tool_lsp.code.languages.python.scopes import FileScopes
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.sheets import Sheet, Snippet


class Imported(NamedTuple):
    """A module, and the folder from which its name begins. A relative name has none."""

    module: str
    root: str | None

    def below(self, name: str) -> "Imported":
        return self._replace(module=os.path.join(self.module, name))


class Attribute(Enum):
    """What a name is to a package."""

    MODULE = auto()
    OFFERED_MODULE = auto()
    """The package imports it, and so keeps the name wherever the module goes."""
    OTHER = auto()
    """Also where a module has that name too, as after `from .total import total`."""


class ModuleNaming:
    """For the imports of one file."""

    def __init__(self, sheet: Sheet, move: Relocation) -> None:
        self._sheet, self._move = sheet, move
        self.attribute = cache(self._attribute)

    def after(self, module: str) -> str:
        files = (module + each for each in (".py", ".pyi", f"{os.sep}{PACKAGE_FILE}"))
        moved = next((each for each in files if each in self._move.files), None)
        return module_at(self._move.files[moved]) if moved else self._move.after(module)

    def moves(self, module: str) -> bool:
        return self.after(module) != module

    def meant(self, name: str) -> Imported | None:
        """None for a library's."""
        bare = "".join(name.lstrip(".").split())
        if dots := len(name) - len(name.lstrip(".")):
            return Imported(os.path.normpath(os.path.join(self._sheet.path, *[".."] * dots, *bare.split("."))), None)
        premises, parts = self._move.premises, bare.split(".")
        near = (self._sheet.path, *(os.path.join(each, "_") for each in self._move.roots), *self._move.roots.values())
        roots = (each for path in near for each in roots_for(bare, path, premises))
        found = [each for each in roots if is_module(os.path.join(each, *parts), premises)]

        def is_a_mere_folder(root: str) -> bool:
            return premises.has(root, parts[0]) and not is_package(os.path.join(root, parts[0]), premises)

        root = min(found, key=is_a_mere_folder, default=None)
        return Imported(os.path.join(root, *parts), root) if root else None

    def is_sure(self, meant: Imported, named: Snippet) -> bool:
        """A single word may as well be a library's, or another folder's."""
        root, path = meant.root, self._sheet.path
        if root is None:
            return True
        name = absolute_name(meant.module, root)
        project = os.path.dirname(root) if os.path.basename(root) == "src" else root
        is_searched = is_settled_root(root, self._move.premises) and is_inside(path, project)
        is_near = root in (os.path.dirname(path), search_root(path, self._move.premises))
        is_added = PythonModules().may_come_first(
            name, f"{meant.module}.py", path, self._sheet.text, self._move.premises
        )
        is_likely = (is_searched or is_near or is_added or "." in name) and not is_standard(name)
        return is_likely or self._move.doubts.allows(self._sheet, named)

    def _attribute(self, package: str, name: str) -> Attribute:
        if not is_module(os.path.join(package, name), self._move.premises):
            return Attribute.OTHER
        own_file = os.path.join(package, PACKAGE_FILE)
        if own_file not in self._move.listed or own_file == self._sheet.path:
            return Attribute.MODULE
        sheet = self._move.read(own_file)
        scopes, there = FileScopes(sheet), ModuleNaming(sheet, self._move)
        for each in scopes.entries:
            if each.bound == name and scopes.scope_of(each.item) is None:
                meant = there.meant(each.module.text) if each.module else None
                is_it = meant and meant.below(each.name.text).module == os.path.join(package, name)
                return Attribute.OFFERED_MODULE if is_it else Attribute.OTHER
        return Attribute.OTHER if None in scopes.assigned(name) else Attribute.MODULE

    def has_submodule(self, package: str, name: str) -> bool:
        return self.attribute(package, name) is not Attribute.OTHER

    def root_after(self, old: Imported) -> str:
        """The one that an import has begun from, unless the module leaves that or enters another project."""
        move, new = self._move, self.after(old.module)
        root = move.after(old.root) if old.root else None
        settled = next(each for each in folders_above(new) if is_settled_root(each, move.afterwards))
        if root and is_inside(new, root) and (is_at_or_in(root, settled) or is_inside(old.module, settled)):
            return root
        return search_root(new, move.afterwards)

    def name_of(self, new: str, old: Imported, place: Snippet) -> str:
        """Of a module that is or holds what was imported, in the same manner. Empty for the top of a search path."""
        importer, root = self._move.after(self._sheet.path), self.root_after(old)
        name = relative_name(new, importer, self._move.afterwards) if old.root is None else None
        name = name or ("" if new == root else absolute_name(new, root))
        for part in name.split("."):
            if part and not is_module_name(part):
                raise Unmovable(f'"{part}" is no name that an import can write', (self._sheet.path, place))
        return name
