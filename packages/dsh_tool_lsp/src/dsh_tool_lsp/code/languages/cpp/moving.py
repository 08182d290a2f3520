"""A header is named by its path from the file that includes it, or from a folder of the search path."""

import os
from collections.abc import Iterator, Sequence

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import folders_above
from dsh_tool_lsp.code.languages.relocating.relocation import Product, Relocation, Unmovable, path_from
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, module_snippet

_CXX_UNITS = (".cc", ".cpp", ".cxx", ".c++")


class CppMoving(Moving):
    is_known = True

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        for old in paths:
            new = move.files[old]
            if (old.endswith(".c"), old.endswith(_CXX_UNITS)) != (new.endswith(".c"), new.endswith(_CXX_UNITS)):
                raise Unmovable(f"{move.name_of(new)} would be compiled in another way, and a move keeps the language")
            if old.endswith((".c", *_CXX_UNITS)):
                one, other = (f"{os.path.splitext(each)[0]}.o" for each in (old, new))
                move.products[one] = Product(other, is_sure=False)

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        folder, new_folder = os.path.dirname(sheet.path), os.path.dirname(move.after(sheet.path))
        for snippet in map(module_snippet, sheet.imports):
            beside = path_from(folder, snippet.text)
            if snippet.text.startswith("<") or beside not in move.listed:
                yield from _searched(sheet, snippet, move)
            elif path_from(new_folder, snippet.text) == move.after(beside):
                yield snippet.becomes(snippet.text)
            else:
                yield snippet.becomes(relative(move.after(beside), new_folder))


def _searched(sheet: Sheet, snippet: Snippet, move: Relocation) -> Iterator[Respelling]:
    """`<time.h>` may be the system's, and several folders may have a header of one name."""
    written, is_angled = snippet.text.strip("<>"), snippet.text.startswith("<")
    tail = os.sep + os.path.normpath(written)
    target = next((each for each in move.files if each.endswith(tail)), None)
    if target is None:
        return
    is_alone = sum(each.endswith(tail) for each in move.listed) == 1
    if not ((is_alone and ("/" in written or not is_angled)) or move.doubts.allows(sheet, snippet)):
        return
    new = move.files[target]
    public = (each for each in folders_above(new) if os.path.basename(each) == "include" and each in move.folders)
    bases = (move.after(target.removesuffix(tail)), *public)
    if base := next((each for each in bases if is_inside(new, each)), None):
        yield snippet.becomes(f"<{relative(new, base)}>" if is_angled else relative(new, base))
    else:
        near = relative(new, os.path.dirname(move.after(sheet.path)))
        yield snippet.becomes(f'"{near}"' if is_angled else near)
