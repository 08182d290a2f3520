"""What the move of a script needs."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.relocating.relocation import Product, Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet
from dsh_tool_lsp.code.languages.typescript.aliases import base_of, built_folders
from dsh_tool_lsp.code.languages.typescript.following import ScriptFollowing
from dsh_tool_lsp.code.languages.typescript.specifiers import (
    SCRIPT_EXTENSIONS,
    file_meant,
    import_specifier,
    script_stem,
)

_CONFIG = re.compile(r"[tj]sconfig.*\.json")
_MAY_PICK = re.compile(r"""(import|require)\([^)]*[`+]|\.(glob|context)\b""")
_STUBS = {".js": ".d.ts", ".jsx": ".d.ts", ".mjs": ".d.mts", ".cjs": ".d.cts"}
_BUILT = (".js", ".mjs", ".cjs", ".d.ts", ".d.mts", ".d.cts")


class ScriptMoving(Moving):
    is_known = True
    implied_extensions = SCRIPT_EXTENSIONS

    def module_of(self, importer: str, target: str, like: str, premises: Premises) -> str:
        return import_specifier(importer, target, like, premises)

    def companions(self, old: str, new: str, listed: Collection[str]) -> Mapping[str, str]:
        """A script and its declarations; and what a test runner finds beside a file: its mock and its snapshots."""
        stem, new_stem = script_stem(old), script_stem(new)
        pairs = (pair for pair in _STUBS.items() if old[len(stem) :] in pair)
        found = {stem + each: new_stem + each for pair in pairs for each in pair if stem + each != old}
        for folder, ending in (("__mocks__", ""), ("__snapshots__", ".snap")):
            one, other = (os.path.join(os.path.dirname(each), folder, os.path.basename(each)) for each in (old, new))
            found[one + ending] = other + ending
        return {path: new_path for path, new_path in found.items() if path in listed}

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        for old, new in move.roots.items():
            if old in paths and script_stem(old) != old and _is_typed(old) and not _is_typed(new):
                raise Unmovable(f"{move.name_of(new)} would be JavaScript, and a move keeps a file's language")
            rival = file_meant(script_stem(new), move.premises) if old not in move.listed or old in paths else None
            if rival and not move.moves(rival) and script_stem(rival) != rival:
                raise Unmovable(f"an import could not tell {move.name_of(new)} from {move.name_of(rival)}")
            for sources, built, is_sure in built_folders(old, move.premises):
                if is_sure and is_inside(old, sources) and not is_inside(new, sources):
                    cause = f"it leaves {move.name_of(sources)}, which the build mirrors in {move.name_of(built)}"
                    move.caution(move.read(paths[0]), Snippet(0, 0, ""), cause)
                elif is_inside(old, sources) and is_inside(new, sources):
                    for path in (each for each in paths if script_stem(each) != each):
                        one, other = (built + script_stem(each)[len(sources) :] for each in (path, move.files[path]))
                        move.products |= {one + each: Product(other + each, is_sure) for each in _BUILT}

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        """An index is imported by its folder's name, and a pattern writes no more than that."""
        return (os.path.basename(os.path.dirname(each)) for each in move.roots)

    def also_concerned(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        """Dots alone lead to an index."""
        folders = [os.path.dirname(each) for each in move.roots if _is_an_index(each)]
        return (path for folder in folders for path in move.listed if is_inside(path, folder))

    def bases(self, path: str, premises: Premises) -> Sequence[str]:
        base = base_of(path, premises) if _CONFIG.fullmatch(os.path.basename(path)) else None
        return [base] if base else []

    def follow(self, sheet: Sheet, move: Relocation) -> Iterable[Respelling]:
        may_name = (_is_an_index(each) or os.path.basename(each).partition(".")[0] in sheet.text for each in move.roots)
        is_concerned = move.moves(sheet.path) or any(may_name) or _MAY_PICK.search(sheet.text)
        return ScriptFollowing(sheet, move) if is_concerned else ()


def _is_an_index(path: str) -> bool:
    return os.path.basename(script_stem(path)) == "index"


def _is_typed(path: str) -> bool:
    return path.endswith(("ts", ".tsx"))
