"""A folder moves as its package. A file leaves its package only if it has no ties to the rest."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from dsh_tool_lsp.code.languages.go.builds import builds_by_name
from dsh_tool_lsp.code.languages.go.packages import Departure, departures, import_path, top_names
from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.relocating.dotted import DottedName
from dsh_tool_lsp.code.languages.relocating.relocation import Relocation, Unmovable
from dsh_tool_lsp.code.languages.relocating.respellings import put_below
from dsh_tool_lsp.code.languages.relocating.sheets import Respelling, Sheet, Snippet, innermost


class GoMoving(Moving):
    is_known = True

    def prepare(self, paths: Sequence[str], move: Relocation) -> None:
        for old in paths:
            if builds_by_name(old) != builds_by_name(move.files[old]):
                raise Unmovable(f"by its name, {move.name_of(move.files[old])} would be a part of other builds")
        if len({each.new_folder for each in move.learnt(departures)}) < len(move.learnt(departures)):
            raise Unmovable("files of two packages move one package at a time")
        for each in move.learnt(departures):
            if each.path and not each.new_path:
                raise Unmovable(f"{move.name_of(each.new_folder)} lies in no module")
            if not each.path and each.name != "main":
                raise Unmovable("no go.mod says by which path its package is imported")
            if not re.fullmatch(r"[\w./~+-]*", each.new_path, re.ASCII):
                raise Unmovable(f'"{each.new_path}" is no valid path for an import')
            if each.staying:
                _refuse_ties(each.leaving, each.staying, move)
                _refuse_ties(each.staying, each.leaving, move)
                if "init" in top_names(map(move.read, each.leaving)):
                    raise Unmovable("its init would no longer run when its package is loaded")
            neighbours = top_names(map(move.read, move.files_in(each.new_folder, ".go"))) - {"init"}
            if shared := neighbours & top_names(map(move.read, each.leaving)):
                raise Unmovable(f"{min(shared)} is declared in {move.name_of(each.new_folder)} already")

    def words(self, paths: Sequence[str], move: Relocation) -> Iterable[str]:
        return (each.path.rpartition("/")[2] for each in move.learnt(departures) if each.path != each.new_path)

    def dotted_names(self, paths: Sequence[str], move: Relocation) -> Iterator[DottedName]:
        for each in move.learnt(departures):
            names = top_names(map(move.read, each.leaving))
            if each.staying:
                yield from (DottedName(f"{each.path}.{name}", f"{each.new_path}.{name}") for name in names)
            elif each.path != each.new_path and "/" in each.path:
                yield DottedName(each.path, each.new_path, names)

    def follow(self, sheet: Sheet, move: Relocation) -> Iterator[Respelling]:
        by_path = {each.path: each for each in move.learnt(departures)}
        for each in (each for each in move.learnt(departures) if sheet.path in each.leaving):
            yield from _package_line(sheet, each)
        own = import_path(move.after(sheet.path), move.afterwards)
        is_outside = any(each.text.endswith("_test") for each in sheet.captured("package"))
        for match in sheet.matches("module"):
            module, departure = match["module"], by_path.get(match["module"].text)
            respellings = list(_import_of(sheet, match, departure, move)) if departure else []
            new = departure.new_path if departure and respellings else module.text
            if respellings or move.moves(sheet.path):
                _refuse_what_cannot_be_imported(new, own, (sheet.path, module), is_outside=is_outside)
            yield from respellings


def _refuse_ties(users: Sequence[str], declaring: Sequence[str], move: Relocation) -> None:
    names = top_names(map(move.read, declaring)) - {"init", "main"}
    for sheet in map(move.read, users):
        own, attached = {each.text for each in sheet.captured("bound")}, set(sheet.captured("attached"))
        own.update(each.name for each in sheet.declarations if each.scope)
        for word in sheet.captured("word"):
            if word.text in names and word.text not in own and word not in attached:
                cause = f"{word.text} ties it to the rest of its package; move the folder, or move it within that"
                raise Unmovable(cause, (sheet.path, word))


def _refuse_what_cannot_be_imported(module: str, own: str, spot: tuple[str, Snippet], *, is_outside: bool) -> None:
    if module == own and not is_outside:
        raise Unmovable("a package would import itself, and a move does not merge two that use each other", spot)
    parent, internal, _ = f"{module}/".rpartition("/internal/")
    if internal and own and not f"{own}/".startswith(f"{parent}/"):
        raise Unmovable(f"{module} is internal, and {own} could not import it", spot)


def _package_line(sheet: Sheet, departure: Departure) -> Iterator[Respelling]:
    old, new = departure.name, departure.new_name
    for package in (each for each in sheet.captured("package") if each.text in (old, f"{old}_test")):
        yield package.becomes(new + package.text[len(old) :])
    for comment in sheet.captured("summary"):
        if match := re.match(rf"// Package ({re.escape(old)})\b", comment.text):
            yield Respelling(comment.start + match.start(1), comment.start + match.end(1), new)


def _import_of(
    sheet: Sheet, match: Mapping[str, Snippet], departure: Departure, move: Relocation
) -> Iterator[Respelling]:
    module, item, alias = match["module"], match["item"], match.get("alias")
    bound = alias.text if alias else departure.name
    uses = [each for each in sheet.matches("qualifier") if each["qualifier"].text == bound]
    following = uses
    if departure.staying:
        names = top_names(map(move.read, departure.leaving))
        following = [each for each in uses if each["name"].text in names]
        if bound == "." and any(each.text in names for each in sheet.captured("word")):
            raise Unmovable("an import with a dot takes its names", (sheet.path, item))
        if not following:
            return
    name = departure.new_name
    taken = _names_in(sheet, move) if name != bound or len(following) < len(uses) else set()
    may_rename = name not in taken and all(each.text != bound for each in sheet.captured("bound"))
    is_there = any(each.text == departure.new_path for each in sheet.captured("module") if each != module)
    if is_there and departure.path != departure.new_path:
        raise Unmovable("a file imports both packages, and a move does not merge the two imports", (sheet.path, item))
    if len(following) == len(uses):
        if not alias and name != bound and not may_rename:
            yield Respelling(item.start, item.start, f"{bound} ")
        elif not alias:
            yield from (each["qualifier"].becomes(name) for each in uses)
        yield module.becomes(departure.new_path)
    elif may_rename:
        keyword = "" if innermost(sheet.captured("list"), item) else "import "
        yield put_below(sheet, item, [f'{keyword}"{departure.new_path}"'])
        yield from (each["qualifier"].becomes(name) for each in following)
    else:
        raise Unmovable(f"a file would need both packages, and has another use for {name}", (sheet.path, item))


def _names_in(sheet: Sheet, move: Relocation) -> Collection[str]:
    """Those that an import of a file must not bear."""
    imported = (each.alias or each.module.rpartition("/")[2] for each in sheet.imports)
    package = top_names(map(move.read, move.files_in(os.path.dirname(sheet.path), ".go")))
    return {*imported, *package, *(each.text for each in sheet.captured("word"))}
