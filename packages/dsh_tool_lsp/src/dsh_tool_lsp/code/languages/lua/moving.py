"""A module is named by its path from a folder of the search path, with dots or slashes."""

import os
from collections.abc import Iterable, Iterator, Sequence

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import folders_above
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, module_snippet

_SEARCHED = ("lua", "src", "lib")


class LuaMoving(Moving):
    is_known = True

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        return (os.path.basename(_module_at(each)) for each in move.roots)

    def dotted_names(self, paths: Sequence[str], move: Relocation) -> Iterator[DottedName]:
        for path in paths:
            root = _usual_root(path, move)
            old = relative(_module_at(path), root).replace("/", ".")
            if "." in old and old != (new := _name_after(path, root, move).replace("/", ".")):
                yield DottedName(old, new, (), ".lua")

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        for snippet in (*map(module_snippet, sheet.imports), *sheet.captured("specifier")):
            written = snippet.text.replace(".", "/")
            tails = tuple(os.path.normpath(f"/{written}{each}") for each in (".lua", "/init.lua"))
            path = next((each for each in move.files if each.endswith(tails)), None)
            if path is None:
                continue
            root = next(path.removesuffix(each) for each in tails if path.endswith(each))
            is_searched = root in (move.premises.top, _usual_root(path, move))
            is_alone = sum(each.endswith(tails) for each in move.listed) == 1
            if (is_alone and (is_searched or "/" in written)) or move.doubts.allows(sheet, snippet):
                new = _name_after(path, root, move)
                if "." in new:
                    raise Unmovable(f'require would take the dot of "{new}" for a folder', (sheet.path, snippet))
                if written.endswith("/init") and move.files[path].endswith(f"{os.sep}init.lua"):
                    new += "/init"
                yield snippet.becomes(new if "/" in snippet.text else new.replace("/", "."))


def _module_at(path: str) -> str:
    return path.removesuffix(".lua").removesuffix(f"{os.sep}init")


def _usual_root(path: str, move: Relocation) -> str:
    own = (each for each in folders_above(path) if is_inside(each, move.premises.top))
    return next((each for each in own if os.path.basename(each) in _SEARCHED), move.premises.top)


def _name_after(path: str, root: str, move: Relocation) -> str:
    """With slashes. A folder of the search path that is the top of what moves is taken to stay one."""
    new = _module_at(move.files[path])
    root = move.after(root)
    return relative(new, root if is_inside(new, root) else _usual_root(new, move))
