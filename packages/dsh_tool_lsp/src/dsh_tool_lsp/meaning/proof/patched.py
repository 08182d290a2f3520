"""The files as a change would leave them, and the way from a place in those back to today's."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from attrs import evolve

from dsh_lsp import Location, Position, Range, Source
from dsh_tool_lsp.code.languages.words import name_spans
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.states.change import Change
from dsh_tool_lsp.states.state import WORKING_TREE, document_in, with_change
from dsh_tool_lsp.states.tracing import Tracing


class Landing(NamedTuple):
    """A definition, by its line in today's files. Servers differ on where in that line it begins."""

    file: str
    line: int


EDITED = Landing("", 0)
"""It stands for every definition that the change rewrites. A server may give any declaration of one symbol."""
TOP = -1
"""The line of a landing that is a whole module, whatever its first line may be."""


class Patched:
    """A file is known by the path that it has today, and a new one by its own. All of it blocks."""

    def __init__(self, files: Files, change: Change, *, is_a_rename: bool = False) -> None:
        self.change, self.is_a_rename, self.tracing = change, is_a_rename, Tracing(change)
        self.state = with_change(files, WORKING_TREE, change)
        self._files = files
        self._documents: dict[str, Document] = {}

    @property
    def paths(self) -> list[str]:
        """Of the files that are edited, moved or new."""
        return sorted({*self.change.edited, *self.change.moved, *self.change.created})

    def document(self, path: str) -> Document:
        """As it will be, under the path that it will have."""
        if path not in self._documents:
            patched = document_in(self._files, self.state, self.change.moved.get(path, path))
            self._documents[path] = patched or self._files.document(path)
        return self._documents[path]

    def known_as(self, later_path: str) -> str:
        return self.state.moved.get(later_path, later_path)

    def is_edited(self, place: Occurrence) -> bool:
        if self.is_a_rename:
            return self.tracing.offsets_of(place.path).replacement(place.start) is not None
        return not self.tracing.destinations(place.path, *place.span)

    def source_of(self, path: str) -> Source | None:
        """None for a file that no server is given."""
        is_readable = path in self.change.created or self._files.document(path).utf8
        return self._files.source(self.document(path)) if is_readable else None

    def texts(self, paths: Collection[str]) -> list[Source]:
        """All that a server must be shown of some files. One that moves leaves an empty text behind."""
        left = (self._files.source(self._files.document(path)) for path in paths if path in self.change.moved)
        emptied = [evolve(each, text="") for each in left if each]
        return [*emptied, *filter(None, map(self.source_of, paths))]

    def positions_of(self, place: Occurrence) -> Sequence[tuple[str, Position]]:
        """Where it will be written. A rename may put two names in the place of one, as `{ wide: width }` does."""
        if self.is_a_rename and (span := self.tracing.offsets_of(place.path).replacement(place.start)):
            names = list(name_spans(self.document(place.path).text, *span))
            spans = [(place.path, *each) for each in (names if len(names) > 1 else [span])]
        else:
            spots = self.tracing.destinations(place.path, *place.span)
            spans = [(path, start, start + len(place.name)) for path, start in spots]
        return [(path, Occurrence(self.document(path), start, end).asked_at) for path, start, end in spans]

    def piece(self, path: str, span: Range) -> Occurrence:
        """Of the patched file."""
        document = self.document(path)
        start, end = (document.grid.offset(each) for each in (span.start, span.end))
        return Occurrence(document, start, max(start, end))

    def today(self, path: str, piece: Occurrence) -> Occurrence:
        """What a piece of a patched file stands for. New text of a new file stands for itself."""
        first, last = (self.tracing.nearest_origin(path, each) for each in piece.span)
        if first is None:
            return piece
        end = last.offset if last and last.path == first.path else first.offset
        return Occurrence(self._files.document(first.path), first.offset, max(first.offset, end))

    def landing_before(self, location: Location) -> Landing:
        path = self._files.path_of(location)
        if path is None or path not in self.change.old_paths:
            return Landing(path or location.uri, location.range.start.line)
        document = self._files.document(path)
        start, end = (document.grid.offset(each) for each in (location.range.start, location.range.end))
        return Landing(path, TOP) if _is_a_module(Occurrence(document, start, end)) else self._landing(document, start)

    def landing_after(self, location: Location) -> Landing:
        later_path = self._files.path_of(location)
        if later_path is None or later_path not in self.state.versions:
            return Landing(later_path or location.uri, location.range.start.line)
        path = self.known_as(later_path)
        piece = self.piece(path, location.range)
        if _is_a_module(piece):
            return Landing(path, TOP)
        if self.is_a_rename:
            at = self.today(path, piece)
            return self._landing(at.document, at.start)
        origins = (self.tracing.origin(path, each) for each in range(piece.start, max(piece.end, piece.start + 1)))
        spot = next(filter(None, origins), None)  # a range may begin at a modifier that is new
        return self._landing(self._files.document(spot.path), spot.offset) if spot else EDITED

    def _landing(self, document: Document, offset: int) -> Landing:
        name = document.name_at(offset)  # the range may begin at a sigil
        if name and self.is_edited(name):
            return EDITED
        return Landing(document.path, document.grid.position(offset).line)


def _is_a_module(piece: Occurrence) -> bool:
    """A server gives a module as the very beginning of its file, or as all from its first token to its end."""
    if piece.span == (0, 0):
        return True
    return piece.end == len(piece.document.text) and (piece.start == 0 or piece.name.endswith("\n"))
