"""The modules that a file passes on to others, and those that a package has with no import of their names."""

import os
import re
from collections.abc import Iterator, Sequence

from dsh_tool_lsp.code.languages.python.naming import PACKAGE_FILE, module_at
from dsh_tool_lsp.code.languages.python.scopes import FileScopes
from dsh_tool_lsp.code.languages.python.whereabouts import Imported, ModuleNaming
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.languages.relocating.respellings import put_below
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, line_after, line_before

_FOR_A_TOOL = re.compile(r"\s*#\s*(noqa|type:|pyright:|pylint:|ty:)")


def put_beside(sheet: Sheet, statement: Snippet, lines: Sequence[str]) -> Respelling:
    """New imports after one that is there, with what that tells a linter."""
    after = line_after(sheet, statement)
    if line_before(sheet, statement).strip() or after.lstrip().startswith(";"):
        return Respelling(statement.end, statement.end, "".join(f"; {each}" for each in lines))
    return put_below(sheet, statement, (each + after * bool(_FOR_A_TOOL.match(after)) for each in lines))


def is_taken_from(sheet: Sheet, move: Relocation, name: str) -> bool:
    """Whether another file may reach the module through this one."""
    if os.path.basename(sheet.path) == PACKAGE_FILE:
        return True
    word = os.path.basename(module_at(sheet.path))
    for other in (each for each in move.naming if word in each.text and each.path != sheet.path):
        names = "|".join(map(re.escape, [word, *re.findall(rf"\b{re.escape(word)} as (\w+)", other.text)]))
        if re.search(rf"""\b({names})(\.|, *["']){name}\b""", other.text):
            return True
        from_here = (each for each in other.imports if each.module.rpartition(".")[2] == word)
        if any(name in each.names or each.takes_all for each in from_here):
            return True
    return False


def implicit_submodules(sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
    """A package can name a module of its own once that is loaded, with no import of the name."""
    where, scopes, package = ModuleNaming(sheet, move), FileScopes(sheet), os.path.dirname(sheet.path)
    modules = {module_at(each) for each in move.roots if each != sheet.path}
    for module in (each for each in modules if os.path.dirname(each) == package and where.moves(each)):
        old = os.path.basename(module)
        if None in scopes.assigned(old) or any(each.bound == old for each in scopes.entries):
            continue
        loading = [each for each, name in scopes.modules.items() if old in name.text.split(".")]
        if loading and scopes.uses(old, None):
            folder, name = os.path.split(where.after(module))
            source = where.name_of(folder, Imported(module, None), loading[0])
            item = name if name == old else f"{name} as {old}"
            yield put_beside(sheet, loading[0], [f"from {source} import {item}" if source else f"import {item}"])
            continue
        for each in sheet.written(old):
            if (role := sheet.role_of(each)).text and role.in_exports:
                move.caution(sheet, each, "a package still offers it by its old name")
