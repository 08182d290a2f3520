"""A declaration's lead: the comments and decorators that stand directly above it. All of it blocks."""

from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Document, Occurrence

_PIECE = 300


def lead_of(declaration: Declaration, document: Document) -> int:
    """Where it begins."""
    return lead_before(document, declaration.extent[0])


def lead_before(document: Document, start: int) -> int:
    """The same for whatever begins at an offset."""
    if not document.has_syntax:
        return start
    start, end = document.grid.span(document.grid.position(start).line)[0], start
    while (earlier := _piece_of_lead(document, start, end)) < start:
        start, end = earlier, earlier
    return start


def decorators_of(declaration: Declaration, document: Document) -> list[Occurrence]:
    """Their names, each with its qualifiers."""
    if not (document.has_syntax and document.language.calling.may_be_decorated(declaration, document.text)):
        return []
    start, ends = lead_of(declaration, document), dict[int, int]()
    for first, last in sorted(document.roles_in((start, declaration.offset + 1)).spans("decorator")):
        if start <= first and last <= declaration.offset:
            ends.setdefault(first, last)  # of a call and the name that it calls, the shorter
    return [Occurrence(document, *span) for span in ends.items()]


def _piece_of_lead(document: Document, start: int, end: int) -> int:
    """As far as a short piece of the file shows it."""
    text, grid = document.text, document.grid
    roles = document.roles_in((max(start - _PIECE, 0), max(end, start + 1)))
    for first, last in sorted([*roles.spans("comment"), *roles.spans("decoration")], reverse=True):
        line_start = grid.span(grid.position(first).line)[0]
        between = text[last - 1 : start]
        if first < start and not between[1:].strip() and between.count("\n") <= 1:
            if text[line_start:first].strip() and (first, last) in roles.spans("comment"):
                break  # it is about the code on its own line
            start = line_start
    return start
