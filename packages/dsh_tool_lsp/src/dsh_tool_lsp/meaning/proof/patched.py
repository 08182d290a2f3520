"""The files as a change would leave them, and the way from a place in those back to today's."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from dsh_lsp import Location, Position, Range, Source
from dsh_tool_lsp.code.languages.words import name_spans
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.states.change import Change
from dsh_tool_lsp.states.offsets import Offsets
from dsh_tool_lsp.states.state import WORKING_TREE, document_in, with_change


class Landing(NamedTuple):
    """A definition, by its line in today's files. Servers differ on where in that line it begins."""

    file: str
    line: int


EDITED = Landing("", 0)
"""It stands for every definition that the change rewrites. A server may give any declaration of one symbol."""


class Patched:
    """All of it blocks."""

    def __init__(self, files: Files, change: Change) -> None:
        self._files, self._change = files, change
        self._state = with_change(files, WORKING_TREE, change)
        self._offsets = {path: Offsets(edits) for path, edits in change.edited.items()}
        self._documents: dict[str, Document] = {}

    def is_edited(self, place: Occurrence) -> bool:
        return self._offsets_of(place.path).replacement(place.start) is not None

    def source_of(self, today: Document) -> Source | None:
        """None for a file that no server is given."""
        source, document = self._files.source(today), self._document_of(today.path)
        return source and evolve(source, path=Path(document.path), text=document.text)

    def texts(self, documents: Sequence[Document]) -> list[Source]:
        """All that a server must be shown of some files. One that moves leaves an empty text behind."""
        left = (self._files.source(each) for each in documents if each.path in self._change.moved)
        emptied = [evolve(each, text="") for each in left if each]
        return [*emptied, *filter(None, map(self.source_of, documents))]

    def positions_of(self, place: Occurrence) -> list[Position]:
        """Where it will be written. An edit may put two names in the place of one, as `{ wide: width }` does."""
        document, offsets = self._document_of(place.path), self._offsets_of(place.path)
        if span := offsets.replacement(place.start):
            spans = list(name_spans(document.text, *span))
            spans = spans if len(spans) > 1 else [span]
        else:
            spans = [(start := offsets.forward(place.start), start + len(place.name))]
        return [Occurrence(document, *each).asked_at for each in spans]

    def today(self, path: str, span: Range) -> Occurrence:
        """The piece of today's file that a range of the patched one stands for."""
        old = self._state.moved.get(path, path)
        grid, offsets = self._document_of(old).grid, self._offsets_of(old)
        start, end = (offsets.back(grid.offset(each)) for each in (span.start, span.end))
        return Occurrence(self._files.document(old), start, max(start, end))

    def landing_before(self, location: Location) -> Landing:
        path = self._files.path_of(location)
        if path is None or path not in self._offsets:
            return Landing(path or location.uri, location.range.start.line)
        document = self._files.document(path)
        return self._landing(document, document.grid.offset(location.range.start))

    def landing_after(self, location: Location) -> Landing:
        path = self._files.path_of(location)
        if path is None or path not in self._state.versions:
            return Landing(path or location.uri, location.range.start.line)
        at = self.today(path, location.range)
        return self._landing(at.document, at.start)

    def _landing(self, document: Document, offset: int) -> Landing:
        name = document.name_at(offset)  # the range may begin at a sigil
        if name and self.is_edited(name):
            return EDITED
        return Landing(document.path, document.grid.position(offset).line)

    def _offsets_of(self, path: str) -> Offsets:
        return self._offsets.get(path) or Offsets(())

    def _document_of(self, old: str) -> Document:
        if old not in self._documents:
            patched = document_in(self._files, self._state, self._change.moved.get(old, old))
            self._documents[old] = patched or self._files.document(old)
        return self._documents[old]
