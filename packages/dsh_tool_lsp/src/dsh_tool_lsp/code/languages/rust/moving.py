"""A module moves with its children, within its crate."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet
from dsh_tool_lsp.code.languages.rust.crates import library_name, steps_down
from dsh_tool_lsp.code.languages.rust.declaring import ModuleMove, mod_lines, module_move
from dsh_tool_lsp.code.languages.rust.following import PathFollowing


class RustMoving(Moving):
    is_known = True

    def companions(self, old: str, new: str, listed: Collection[str]) -> Mapping[str, str]:
        """A module's file, and the folder of its children."""
        if old not in listed:
            return {f"{old}.rs": f"{new}.rs"} if f"{old}.rs" in listed else {}
        folder, new_folder = old.removesuffix(".rs"), new.removesuffix(".rs").removesuffix(f"{os.sep}mod")
        has_children = any(each.endswith(".rs") and is_at_or_in(each, folder) for each in listed)
        return {folder: new_folder} if has_children and folder != new_folder else {}

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        move.learnt(mod_lines)

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        moved = move.learnt(module_move)
        return [os.path.basename(moved.old)] if moved else ()

    def also_concerned(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        return move.learnt(mod_lines)

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        if moved := move.learnt(module_move):
            yield from move.learnt(mod_lines).get(sheet.path, ())
            yield from PathFollowing(sheet, moved, move)
            yield from _in_text(sheet, moved, move)


def _in_text(sheet: Sheet, moved: ModuleMove, move: Relocation) -> Iterator[Respelling]:
    """A full path in a doc test, in a link of a comment, or in the string of an attribute."""
    old, new = ("::".join(steps_down(each, moved.crate)) for each in (moved.old, moved.new))
    heads = [library_name(moved.crate, move.premises), "crate" if is_at_or_in(sheet.path, moved.crate) else None]
    head, name = "|".join(filter(None, heads)), os.path.basename(moved.old)
    for match in (
        re.finditer(rf"\b(?:{head})::(?:({old})\b(?!\()|[\w:]*\{{[^;]*?\b({name})\b)", sheet.text) if head else ()
    ):
        snippet = Snippet(*match.span(match.lastindex or 0), match[match.lastindex or 0])
        role = sheet.role_of(snippet)
        if role.text and match[1]:
            is_an_import = role.embedded and sheet.text.startswith(";", snippet.end) and not new.endswith(f"::{name}")
            yield snippet.becomes(f"{new} as {name}" if is_an_import else new)
        elif role.embedded:
            move.caution(sheet, snippet, "a doc test imports it in a list")
