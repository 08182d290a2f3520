"""Which module a move takes where, and the `mod` lines that declare it."""

import os
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from dsh_tool_lsp.code.languages.premises import is_at_or_in
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.respellings import cut_out, put_below
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, innermost
from dsh_tool_lsp.code.languages.rust.crates import (
    ROOT_FILES,
    crate_folder,
    holds_roots,
    is_crate_root,
    module_path,
    steps_down,
)
from dsh_tool_lsp.code.languages.rust.customs import RustNewNames


class ModuleMove(NamedTuple):
    crate: str
    old: str
    new: str

    @property
    def changes_parent(self) -> bool:
        return os.path.dirname(self.old) != os.path.dirname(self.new)

    def after(self, module: str) -> str:
        return self.new + module[len(self.old) :] if is_at_or_in(module, self.old) else module


def module_move(move: Relocation) -> ModuleMove | None:
    """None if all modules keep their names, as when a whole package moves."""
    premises, sources = move.premises, [each for each in move.files if each.endswith(".rs")]
    first = min(sources, key=lambda each: len(module_path(each, premises)), default=None)
    crate = crate_folder(first, premises) if first else None
    if (
        first is None
        or crate is None
        or (move.moves(crate) and all(move.moves(crate_folder(each, premises) or "") for each in sources))
    ):
        return None
    if is_crate_root(first, premises):
        if len(sources) > 1:
            raise Unmovable("it holds the root of a crate, which Cargo finds by its place; move its whole package")
        folder, new_folder = os.path.dirname(first), os.path.dirname(move.files[first])
        is_found = holds_roots(new_folder, premises) and is_crate_root(move.files[first], move.afterwards)
        if not is_found or (folder != new_folder and move.read(first).captured("line")):
            raise Unmovable("it is the root of a crate, which Cargo finds by its place; move its whole package")
        return None
    old, new = module_path(first, premises), module_path(move.files[first], move.afterwards)
    if not all(is_at_or_in(module_path(each, premises), old) for each in sources):
        raise Unmovable("modules of Rust move one at a time")
    if old == new:
        return None
    if any(is_at_or_in(each, old) and each.endswith(".rs") and not move.moves(each) for each in move.listed):
        raise Unmovable(f"it stands for its folder; move {move.name_of(old)}")
    if crate_folder(move.files[first], move.afterwards) != crate or new == crate:
        raise Unmovable("a module moves only within its crate")
    for name in steps_down(new, crate):
        if not name.isidentifier() or name in RustNewNames.reserved.split():
            raise Unmovable(f'"{name}" is no valid name for a module')
    if is_at_or_in(new, old) or files_of_module(new, crate, move):
        raise Unmovable(f"{move.name_of(new)} is a module already, or lies in the one that moves")
    return ModuleMove(crate, old, new)


def files_of_module(module: str, crate: str, move: Relocation) -> list[str]:
    """A library and its programs may all have their roots in one folder."""
    if module == crate:
        roots = [each for each in move.files_in(crate, ".rs") if is_crate_root(each, move.premises)]
        return sorted(roots, key=lambda each: os.path.basename(each) != ROOT_FILES[0])
    return [each for each in (f"{module}.rs", os.path.join(module, "mod.rs")) if each in move.listed]


def _line_of(sheet: Sheet, name: str) -> Mapping[str, Snippet] | None:
    lines = (each for each in sheet.matches("line") if each["declared"].text == name)
    return next((each for each in lines if not innermost(sheet.captured("body"), each["line"])), None)


def _start_with_its_leads(sheet: Sheet, line: Snippet) -> int:
    start = line.start
    for lead in reversed(sheet.captured("lead")):
        if lead.end <= start and not sheet.text[lead.end : start].strip():
            start = lead.start
    return start


def mod_lines(move: Relocation) -> dict[str, list[Respelling]]:
    """By file. A parent that does not exist yet is created."""
    moved, found = move.learnt(module_move), defaultdict[str, list[Respelling]](list)
    if moved is None:
        return {}
    parent, name = os.path.split(moved.old)
    sheets = map(move.read, files_of_module(parent, moved.crate, move))
    declaring = [(sheet, line) for sheet in sheets if (line := _line_of(sheet, name))]
    if not declaring:
        raise Unmovable(f"its parent has no plain line `mod {name};`, as a macro or a path attribute declares it")
    for sheet, line in declaring:
        start = _start_with_its_leads(sheet, line["line"])
        leads = sheet.text[start : line["line"].start]
        is_placed = any(start <= each.start < line["line"].start for each in sheet.captured("located"))
        if is_placed or (moved.changes_parent and ("macro_use" in leads or sheet.text.count(f"mod {name};") > 1)):
            raise Unmovable("what it means rests on the attributes of its mod line", (sheet.path, line["line"]))
        if not moved.changes_parent:
            found[sheet.path].append(line["declared"].becomes(os.path.basename(moved.new)))
            continue
        home, text = _declared_anew(moved, leads, line["visibility"].text if "visibility" in line else "", move)
        if home == parent:
            found[sheet.path].append(Respelling(start, line["line"].end, text))
            continue
        found[sheet.path].append(cut_out(sheet, start, line["line"].end))
        host = move.read(_file_that_reaches(home, moved, move))
        found[host.path].append(_among_the_mod_lines(host, text))
    return found


def _declared_anew(moved: ModuleMove, leads: str, visibility: str, move: Relocation) -> tuple[str, str]:
    """The nearest module above the new one that exists, and the line that it needs."""
    has_mod_files = any(os.path.basename(each) == "mod.rs" for each in move.listed) or holds_roots(
        moved.crate, move.premises
    )
    module = moved.new
    while True:
        parent, name = os.path.split(module)
        if visibility == "pub" or (parent == moved.crate and visibility == "pub(crate)"):
            line = f"{leads}{visibility} mod {name};"
        else:  # whoever could name it must still be able to
            line = f"{leads}{'' if parent == moved.crate else 'pub(crate) '}mod {name};"
        if files_of_module(parent, moved.crate, move):
            return parent, line
        move.created[os.path.join(parent, "mod.rs") if has_mod_files else f"{parent}.rs"] = f"{line}\n"
        module, leads = parent, ""


def _file_that_reaches(module: str, moved: ModuleMove, move: Relocation) -> str:
    files, top = files_of_module(module, moved.crate, move), steps_down(moved.old, moved.crate)[0]
    return next((each for each in files if _line_of(move.read(each), top)), files[0])


def _among_the_mod_lines(sheet: Sheet, text: str) -> Respelling:
    """In the order of their names, as rustfmt has them."""
    name = text.rpartition(" ")[2].removesuffix(";")
    lines = [each for each in sheet.matches("line") if not innermost(sheet.captured("body"), each["line"])]
    if earlier := [each for each in lines if each["declared"].text < name]:
        return put_below(sheet, earlier[-1]["line"], [text])
    if lines:
        start = _start_with_its_leads(sheet, lines[0]["line"])
        return Respelling(start, start, f"{text}\n")
    if opening := [each for each in sheet.captured("opening") if not innermost(sheet.captured("top"), each)]:
        last = opening[-1]
        return put_below(sheet, last._replace(end=last.start + len(last.text.rstrip())), ["", text])
    return Respelling(0, 0, f"{text}\n\n" if sheet.text.strip() else f"{text}\n")
