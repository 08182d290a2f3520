"""The calls of a file, and where its values go. docs/languages.md lists the captures. All of it blocks."""

from collections import defaultdict

from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.languages.words import name_spans
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.facts import windows
from dsh_tool_lsp.code.source.tree import span_of

_OWNERS = {"argument": "callee", "held": "holder"}
"""For each capture of a value, the capture of the name that takes it."""


def calls_in(document: Document, start: int, end: int) -> list[Occurrence]:
    """The names that are called or constructed between two offsets."""
    offsets, unparsed = set[int](), [] if document.has_syntax else [(start, end)]
    for window in windows(start, end) if document.has_syntax else ():
        roles = document.roles_in(window)
        offsets |= roles.names("called") | roles.names("constructed")
        unparsed += roles.spans("macro")
    names = (name for span in unparsed for name in name_spans(document.text, *span))
    offsets.update(first for first, last in names if document.text.startswith("(", last))
    found = [name for offset in sorted(offsets) if start <= offset < end and (name := document.name_at(offset))]
    roles_of_found = document.roles_at([each.span for each in found])
    return [each for each, role in zip(found, roles_of_found, strict=True) if not role.text and not role.reserved]


def holder_given(place: Occurrence) -> Occurrence | None:
    """The variable whose value or type a name stands in, unless it is only an argument there."""
    return _Around(place.document, place.span).owner_of("held", not_through=("body", "argument"))


def is_in_a_loader(place: Occurrence) -> bool:
    """Whether it lies in what loads a file by its name, and is no import."""
    return _Around(place.document, place.span).innermost("loader") is not None


def value_of_key(key: Declaration, document: Document) -> Occurrence | None:
    """`total` for the `sum` of `{ sum: cart.total }`."""
    for captures in document.tree().calling(key.extent) if document.has_syntax else ():
        if "passed" in captures and captures["holder"][0].start_byte == key.offset:
            for name in document.tree().names_in(captures["passed"][0]):
                return document.written(name.text, name.offset)
    return None


class _Around:
    """The captures of `calls.scm` that hold one name, and the bodies that do."""

    def __init__(self, document: Document, name: Span) -> None:
        self._spans: defaultdict[str, list[Span]] = defaultdict(list)
        self._owners: dict[tuple[str, Span], Occurrence] = {}
        if not document.has_syntax:
            return
        tree = document.tree()
        for captures in (*tree.calling(name), *tree.heading(name)):
            for capture, nodes in captures.items():
                for node in (each for each in nodes if each.start_byte <= name[0] < each.end_byte):
                    self._spans[capture].append(span_of(node))
                    for owner in tree.names_in(captures[_OWNERS[capture]][0]) if capture in _OWNERS else ():
                        self._owners[capture, span_of(node)] = document.written(owner.text, owner.offset)

    def innermost(self, capture: str) -> Span | None:
        return min(self._spans[capture], key=lambda span: span[1] - span[0], default=None)

    def owner_of(self, capture: str, not_through: tuple[str, ...]) -> Occurrence | None:
        value = self.innermost(capture)
        if value is None:
            return None
        between = filter(None, map(self.innermost, not_through))
        if any(value[0] <= start and end <= value[1] for start, end in between):
            return None
        return self._owners.get((capture, value))
