"""The declarations that move, and the text that goes with them. All of it blocks."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from dsh_tool_lsp.asking.arguments import invalid
from dsh_tool_lsp.code.languages.values import Declaration, Sort, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.cuts import piece_of, with_its_comments, with_their_wrappers
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import marked, top_declarations, top_imports
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import listed_exports, marks_of
from dsh_tool_lsp.jobs.offer import can_be_patched


class Cargo(NamedTuple):
    home: Document
    declarations: Sequence[Declaration]
    statements: Sequence[Span]
    spans: Sequence[Span]
    """The same with their comments."""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.declarations if not each.is_member))

    @property
    def offered(self) -> Mapping[str, str]:
        """For each name under which another file may import one of them, its own."""
        return {other: name for name in self.names for other in offered_as(self.home, name)}

    def holds(self, place: Occurrence) -> bool:
        return place.path == self.home.path and any(lies_in(place.span, each) for each in self.spans)


def offered_as(document: Document, name: str) -> list[str]:
    """The names under which another file can import one of a file's own."""
    if not document.language.statements.export_word:
        return [name]
    marks, found = marks_of(document), [each.alias or name for each in listed_exports(document) if each.name == name]
    for top in (marks.top_around(each.offset) for each in top_declarations(document, name)):
        if top in marks.spans("exported"):
            found.append("default" if top in marks.spans("exported.as.default") else name)
    return sorted(set(found), key=lambda each: each != name)


def cargo_of(files: Files, asked: Sequence[Declaration]) -> Cargo:
    """With their overloads, and the methods of a type that stand beside it."""
    home = files.document(asked[0].path)
    for each in asked:
        _refuse_what_cannot_move(files, each, home)
    identities, types = {each.identity[:3] for each in asked}, {each.name for each in asked if each.sort is Sort.TYPE}
    at_top = [each for each in home.facts.declarations if each.name and not each.parent]
    own = [each for each in at_top if each.identity[:3] in identities or not types.isdisjoint(each.containers)]
    statements = with_their_wrappers(home, [piece_of(each, home) for each in own])
    statements = _with_their_sequels(home, statements, {each.name for each in own})
    cargo = Cargo(home, own, statements, [with_its_comments(home, each) for each in statements])
    for each in own:
        _refuse_what_is_entangled(files, each, cargo)
    if others := [each for each in at_top if each not in own and cargo.holds(files.occurrence_of(each))]:
        at = files.place(others[0])
        raise invalid(f'one statement declares "{others[0].name}" too, at {at}; move both, or split it first')
    return cargo


def _with_their_sequels(home: Document, statements: Sequence[Span], names: Collection[str]) -> list[Span]:
    """What comes straight after one and finishes it goes along, as `TABLE.update(...)` does."""
    marks, taken = marks_of(home), list(statements)
    for previous, top in pairwise(marks.tops):
        subject = home.name_at(top[0]) if top in marks.spans("effect") else None
        is_about_them = subject and subject.name in names and subject.after(1) in (".", "[")
        if is_about_them and any(lies_in(previous, each) for each in taken):
            taken.append(top)
    return sorted(taken)


def _refuse_what_cannot_move(files: Files, own: Declaration, home: Document) -> None:
    language = files.language_of(own)
    if not (language.statements.moves_declarations and home.has_syntax and home.is_all_code):
        kind = language.name or "this language"
        raise invalid(f"a declaration cannot be moved in {kind}; a whole file can be")
    if own.path != home.path:
        raise invalid(f"{own.qualified} is declared in another file than the first; move from one file at a time")
    if own.parent or own.scope:
        raise invalid(f"{own.qualified} is not declared at the top of its file, and only such a declaration can move")
    if language.new_names.is_special(own.name, own) and not language.statements.shares_names_in_folder:
        raise invalid(f"the language looks for {own.name} in the file that it is about, so it cannot move")
    if not home.tree().is_whole_around(own.offset) or own not in home.facts.declarations:
        raise invalid(f"the syntax of {own.qualified} cannot be read, at {files.place(own)}")
    if not can_be_patched(files, files.occurrence_of(own)):
        raise invalid(
            f"{files.name_of(own.path)} is a link, a bundle, not UTF-8 or made for secrets, and is not patched"
        )


def _refuse_what_is_entangled(files: Files, own: Declaration, cargo: Cargo) -> None:
    home, at = cargo.home, files.place(own)
    statement = next(each for each in cargo.statements if each[0] <= own.offset < each[1])
    top = marks_of(home).top_around(own.offset) or statement
    is_in_a_group = home.language.statements.shares_names_in_folder and "active" not in home.head_of(own).modifiers
    if own.conditional or top_imports(home, own.name) or not (lies_in(top, statement) or is_in_a_group):
        raise invalid(f"{own.qualified} is declared under a condition or within a larger statement, at {at}")
    assigned = marked(home, "rebound", own.name)
    if outside := [each for each in assigned if not cargo.holds(each)]:
        raise invalid(f"{own.name} is assigned at {files.place(outside[0])}, which would not reach it in another file")
