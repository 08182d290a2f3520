"""Whether a name has kept its meaning, by its definitions before a change and after it. All of it blocks."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from dsh_lsp import Location, Position
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.proof.patched import EDITED, TOP, Landing, Patched
from dsh_tool_lsp.meaning.proof.proof import Shift


class _ImportLanding(NamedTuple):
    """A definition that is an import: of a module that is not installed, or in a language whose imports declare."""

    statement: Span
    modules: frozenset[str]
    """Their keys."""


class Meanings:
    def __init__(self, files: Files, patched: Patched) -> None:
        self._files, self._patched = files, patched

    def shift_of(self, place: Occurrence, before: Sequence[Location], after: Sequence[Location]) -> Shift | None:
        patched = self._patched
        shift = Shift(
            place, frozenset(map(patched.landing_before, before)), frozenset(map(patched.landing_after, after))
        )
        if self._is_kept(shift) or self._is_imported_anew(before, after):
            return None
        return None if self._only_its_way_differs(before, after) else shift

    def _only_its_way_differs(self, before: Sequence[Location], after: Sequence[Location]) -> bool:
        """For a module, a server may give an import that has loaded it, beside the module or in its place."""
        patched = self._patched
        if patched.is_a_rename or not after:
            return False
        old = {patched.landing_before(each) for each in before if not self._import_before(each)}
        new = {patched.landing_after(each) for each in after if not self._import_after(each)}
        return all(each.line == TOP for each in old | new) and len(old | new) == 1

    def _import_before(self, location: Location) -> _ImportLanding | None:
        path = self._files.path_of(location)
        return _import_at(self._files.document(path), location) if path else None

    def _import_after(self, location: Location) -> _ImportLanding | None:
        path = self._files.path_of(location)
        return _import_at(self._patched.document(self._patched.known_as(path)), location) if path else None

    def _is_kept(self, shift: Shift) -> bool:
        place, before, after = shift
        if self._patched.is_a_rename:
            if not before:
                return EDITED not in after
            if place.role.shorthand and self._patched.is_edited(place):  # a server may have given one of two meanings
                return bool(after) and after >= before - {EDITED}
        return not before or self._comparable(before) == self._comparable(after) or self._is_its_other_half(shift)

    def _is_its_other_half(self, shift: Shift) -> bool:
        """A server gives a prototype or its definition, by what it has indexed so far."""
        if len(shift.before) != 1 or len(shift.after) != 1:
            return False
        one, other = (self._declared_at(each, shift.place.name) for each in (*shift.before, *shift.after))
        if not (one and other) or one.identity != other.identity:
            return False
        may_be_overloads = all(self._files.language_of(each).names.overloads for each in (one, other))
        if may_be_overloads and one.parameters != other.parameters:
            return False
        return len({self._files.document(each.path).head_of(each).has_body for each in (one, other)}) == 2

    def _declared_at(self, landing: Landing, name: str) -> Declaration | None:
        declared = self._files.document(landing.file).declared(name) if self._files.is_inside(landing.file) else []
        return next((each for each in declared if each.position.line == landing.line), None)

    def _comparable(self, landings: Iterable[Landing]) -> set[Landing]:
        """Each process of a server may unpack a library into a folder of its own."""
        return {
            each if self._files.is_inside(each.file) else each._replace(file="/".join(PurePath(each.file).parts[-2:]))
            for each in landings
        }

    def _is_imported_anew(self, before: Sequence[Location], after: Sequence[Location]) -> bool:
        """Whether it leads to an import as it did, and that is one which the change writes, or of the same module."""
        if self._patched.is_a_rename or len(before) != 1 or len(after) != 1:
            return False
        old, new = self._import_before(before[0]), self._import_after(after[0])
        if not (old and new):
            return False
        path = self._patched.known_as(self._files.path_of(after[0]) or "")
        return not self._patched.tracing.is_in_place(path, *new.statement) or not old.modules.isdisjoint(new.modules)


def _import_at(document: Document, location: Location) -> _ImportLanding | None:
    if location.range.end == Position(0, 0):  # a module, whatever it begins with
        return None
    at = document.grid.offset(location.range.start)
    statements = document.roles_in((at, at + 1)).spans("import") if document.has_syntax else []
    for start, end in (each for each in statements if each[0] <= at < each[1]):
        modules = (each.module for each in document.facts.imports if start <= each.offset < end)
        keys = (key for module in modules for key in document.language.modules.keys_of_import(document.path, module))
        return _ImportLanding((start, end), frozenset(keys))
    return None
