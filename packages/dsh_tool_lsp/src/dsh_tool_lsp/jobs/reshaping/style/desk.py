"""One file of a manuscript as a pass of the restyling sees it: its text now, its seams, and what it was before."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from tree_sitter import Node

from dsh_tool_lsp.code.languages.layout import FormatterSettings, Sorter
from dsh_tool_lsp.code.languages.lines import next_line
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.states.manuscript import Excerpt, Manuscript


class Desk:
    """It holds until the file is next rewritten. `galley_of` remembers its results."""

    def __init__(
        self, files: Files, manuscript: Manuscript, path: str, galley_of: Callable[[Document], Galley]
    ) -> None:
        self._files, self._manuscript, self._path, self.galley_of = files, manuscript, path, galley_of
        self.galley = galley_of(manuscript.document(path))
        self.styling = self.galley.document.language.layout
        self.seams = manuscript.seams(path)
        self.is_new = manuscript.is_new(path) or not files.document(path).text.strip()
        """An empty file has no habits of its own either."""

    def excerpt(self, start: int, end: int) -> Excerpt:
        return Excerpt(self._path, start, end)

    def origin(self, offset: int) -> Occurrence | None:
        return self._manuscript.origin(self._path, offset)

    def seams_at(self, start: int, end: int) -> list[Span]:
        """Those that lie in a span or touch it."""
        first = bisect_left(self.seams, start, key=lambda seam: seam[1])
        return self.seams[first : bisect_left(self.seams, (end + 1, 0))]

    def is_altered(self, start: int, end: int) -> bool:
        """Whether a span is other than one piece of a text of today."""
        return any(first < end and start < last for first, last in self.seams_at(start, end))

    def seam_lines(self) -> Iterator[Span]:
        """Each line that a seam touches, once."""
        done = 0
        for start, end in self.seams:
            at = max(self.galley.line_start(start), done)
            while at <= end and at < len(self.galley.text):
                yield at, self.galley.line_end(at)
                at = done = next_line(self.galley.text, at)

    def former(self, node: Node) -> tuple[Galley, Node] | None:
        """The node of today's files that it has come from, known by its first or its last character."""
        for offset, side in ((node.start_byte, 0), (node.end_byte - 1, 1)):
            origin = self.origin(offset)
            if origin and origin.document.has_syntax:
                galley = self.galley_of(origin.document)
                now, then = _alike(self.galley, offset, node, side), _alike(galley, origin.start, node, side)
                if node in now and now.index(node) < len(then):
                    return galley, then[now.index(node)]
        return None

    @cached_property
    def model(self) -> Galley:
        """The file of today whose habits it keeps: itself, or for a new one the file that gave it the most."""
        if not self.is_new:
            return self.galley_of(self._files.document(self._path))
        edges = [0, *(edge for seam in self.seams for edge in seam), len(self.galley.text)]
        start, _ = max(zip(edges[::2], edges[1::2], strict=True), key=lambda kept: kept[1] - kept[0])
        origin = self.origin(start)
        return self.galley_of(origin.document) if origin and origin.document.has_syntax else self.galley

    @cached_property
    def formatter(self) -> FormatterSettings | None:
        return self.styling.formatter(self.galley.document.path, self._files.premises)

    @cached_property
    def sorters(self) -> Sequence[tuple[Sorter, Sorter]]:
        """Each as it judges the model today, and the file once the patch is applied."""
        manuscript, premises = self._manuscript, self._files.premises
        arriving = [*manuscript.moved.values(), *filter(manuscript.is_new, manuscript.paths)]
        today = self.styling.sorters(self.model.document.path, premises, ())
        return list(zip(today, self.styling.sorters(self.galley.document.path, premises, arriving), strict=False))


def _alike(galley: Galley, offset: int, like: Node, side: int) -> list[Node]:
    """The nodes of one type that begin or end with a character, as each call of `a.b().c()` begins with its `a`."""
    return [each for each in galley.around(offset) if each.type == like.type and each.byte_range[side] == offset + side]
