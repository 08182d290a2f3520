"""What a move does to Java's packages. A file's folders spell its package, from a root of the sources."""

import os
import re
from collections import defaultdict

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.languages.java.customs import JavaNewNames
from dsh_tool_lsp.code.languages.premises import is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.sheets import Sheet
from dsh_tool_lsp.code.languages.values import Sort

_USUAL_ROOT = re.compile(r"(?:.*/)?src/[^/]+/java(?=/|$)")


def package_of(sheet: Sheet) -> str:
    return "".join(each.text for each in sheet.captured("package")[:1])


def top_types(sheet: Sheet) -> list[str]:
    return [each.name for each in sheet.declarations if each.sort is Sort.TYPE and not each.parent and each.name]


class Repackaging:
    def __init__(self, move: Relocation) -> None:
        self._move = move
        self.new_packages = {each: self._package_after(each) for each in move.files if each.endswith(".java")}
        """By a file's path."""
        self.types: dict[tuple[str, str], str] = {}
        """The file of each type that changes its package, by today's package and its name."""
        for path, new in self.new_packages.items():
            sheet = move.read(path)
            if package_of(sheet) != new:
                self.types |= {(package_of(sheet), each): path for each in top_types(sheet)}
        self._by_name = defaultdict[str, list[str]](list)
        for path in (each for each in move.listed if each.endswith(".java")):
            self._by_name[os.path.basename(path).removesuffix(".java")].append(path)
        changed = {package_of(move.read(path)): new for path, new in self.new_packages.items()}
        self.emptied = {old: new for old, new in changed.items() if old and old != new and not self._keeps_a_file(old)}
        """The packages that go whole, each with its new name."""

    def _keeps_a_file(self, package: str) -> bool:
        tail = os.sep + package.replace(".", os.sep)
        sources = (each for each in self._move.listed if each.endswith(".java") and each not in self.new_packages)
        return any(os.path.dirname(each).endswith(tail) for each in sources)

    def file_of(self, package: str, name: str) -> str | None:
        """Today's, if the project has such a type."""
        named = (each for each in self._by_name.get(name, ()) if package_of(self._move.read(each)) == package)
        return self.types.get((package, name)) or next(named, None)

    def _root_of(self, path: str) -> str | None:
        """None if its folders do not spell its package."""
        package, folder = package_of(self._move.read(path)), os.path.dirname(path)
        tail = os.sep + package.replace(".", os.sep) if package else ""
        return folder.removesuffix(tail) if folder.endswith(tail) else None

    def _package_after(self, path: str) -> str:
        move, root = self._move, self._root_of(path)
        folder = os.path.dirname(move.files[path])
        if root is None or folder == os.path.dirname(path):
            return package_of(move.read(path))
        usual = _USUAL_ROOT.match(move.name_of(folder))
        roots = [os.path.normpath(os.path.join(move.premises.top, usual[0]))] if usual else []
        roots += filter(None, [*map(self._root_of, move.files_in(folder, ".java")[:1]), move.after(root)])
        new_root = next((each for each in roots if is_at_or_in(folder, each)), None)
        if new_root is None:
            raise Unmovable(f"{move.name_of(folder)} lies in no known root of sources, so its package is not known")
        parts = [] if folder == new_root else relative(folder, new_root).split("/")
        for part in parts:
            if not part.isidentifier() or part in JavaNewNames.reserved.split():
                raise Unmovable(f'"{part}" is no valid name for a package')
        return ".".join(parts)
