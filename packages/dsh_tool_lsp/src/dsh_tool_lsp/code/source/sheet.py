"""A document as the rules of a move read it. All of it blocks."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from dsh_tool_lsp.code.languages.relocating.sheets import Snippet
from dsh_tool_lsp.code.languages.values import Declaration, Import, Role
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.tree import span_of

_OF_EVERY_NAME = ("word", "attached", "bound", "shared", "scope", "class", "comprehension")
"""They have a query of their own, which is slow, and which most files can do without."""


def snippets_matched(document: Document, query: str) -> Iterator[dict[str, Snippet]]:
    """Each match of a query in a whole file, with the first node of each capture."""
    text = document.text
    for captures in document.tree().matches((0, len(text)), query) if document.has_syntax else ():
        spans = {capture: span_of(nodes[0]) for capture, nodes in captures.items()}
        yield {capture: Snippet(start, end, text[start:end]) for capture, (start, end) in spans.items()}


class DocumentSheet:
    """See `Sheet`."""

    def __init__(self, document: Document) -> None:
        self._document = document.at_any_size()
        self.path, self.text = document.path, document.text
        self.has_syntax = self._document.has_syntax and document.language.moving.is_known
        self._by_query: dict[str, Mapping[str, Sequence[Mapping[str, Snippet]]]] = {}

    @property
    def imports(self) -> Sequence[Import]:
        return self._document.facts.imports

    @property
    def declarations(self) -> Sequence[Declaration]:
        return self._document.facts.declarations

    def _matches_of(self, query: str) -> Mapping[str, Sequence[Mapping[str, Snippet]]]:
        found: defaultdict[str, list[Mapping[str, Snippet]]] = defaultdict(list)
        for match in snippets_matched(self._document, query) if self.has_syntax else ():
            for capture in match:
                found[capture].append(match)
        return {capture: sorted(some, key=lambda each: each[capture]) for capture, some in found.items()}

    def matches(self, capture: str) -> Sequence[Mapping[str, Snippet]]:
        query = "moving.names.scm" if capture in _OF_EVERY_NAME else "moving.scm"
        if query not in self._by_query:
            self._by_query[query] = self._matches_of(query)
        return self._by_query[query].get(capture, ())

    def captured(self, capture: str) -> Sequence[Snippet]:
        return list(dict.fromkeys(each[capture] for each in self.matches(capture)))

    def role_of(self, snippet: Snippet) -> Role:
        return self._document.role_at((snippet.start, snippet.end))

    def written(self, name: str) -> Sequence[Snippet]:
        return [Snippet(each.start, each.end, each.name) for each in self._document.occurrences(name)]
