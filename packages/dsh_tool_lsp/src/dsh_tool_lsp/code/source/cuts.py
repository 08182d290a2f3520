"""What text goes, when some declarations, imports or entries of a list do. All of it blocks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from dsh_tool_lsp.code.languages.lines import (
    begins_its_line,
    blank_lines_after,
    blank_lines_before,
    indent_at,
    line_end,
    line_start,
    next_line,
)
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.leads import lead_before
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import import_statements, marks_of
from dsh_tool_lsp.code.source.tree import span_of


class Cut(NamedTuple):
    start: int
    end: int
    filler: str = ""
    """What must stand in its place."""


def piece_of(declaration: Declaration, document: Document) -> Span:
    """Its own part of a statement that declares several names, else all of it."""
    parts = marks_of(document).around("part", declaration.offset)
    return min((each for each in parts if lies_in(each, declaration.extent)), key=_length, default=declaration.extent)


def _length(span: Span) -> int:
    return span[1] - span[0]


def with_their_wrappers(document: Document, pieces: Iterable[Span]) -> list[Span]:
    """A wrapper, such as an import or a group of variables, goes with the last of its parts. Only the outermost."""
    marks, gone, parts = marks_of(document), set(pieces), defaultdict[Span, set[Span]](set)
    for match in marks.having("wrapper"):
        if match["part"] != match["wrapper"]:
            parts[match["wrapper"]].add(match["part"])
    for wrapper in sorted(parts, key=_length):
        if parts[wrapper] <= gone:
            gone.add(wrapper)
    for match in marks.having("documented"):
        (start, end), (first, last) = match["documented"], match["documentation"]
        if (start, end) in gone and document.text.count("\n", end, first) == 1:
            gone.add((start, last))
    outermost: list[Span] = []
    for span in sorted(gone, key=lambda each: (each[0], -each[1])):
        if not outermost or not lies_in(span, outermost[-1]):
            outermost.append(span)
    return outermost


def with_its_comments(document: Document, span: Span) -> Span:
    """Those above it, its decorators, and one that ends its last line."""
    start, end = span[0], _after_its_comment(document, _after_its_sign(document, span[1], ";"))
    if begins_its_line(document.text, start):
        start = _with_its_documentation(document, lead_before(document, start), start)
        statements = document.language.statements
        comments = document.roles_in((start, span[0] + 1)).spans("comment")
        is_first = span[0] <= min(marks_of(document).tops, default=span)[0]
        for first, last in sorted(comments) if is_first else ():
            text = document.text[first:last]
            if start <= first < span[0] and (statements.is_of_the_file(text) or text.startswith("#!")):
                start = next_line(document.text, last - 1)
        start += len(indent_at(document.text, start))
    return start, end


def _with_its_documentation(document: Document, lead: int, start: int) -> int:
    """A doc comment is about what follows, also after a blank line. A file's first is not, if no other stands so."""
    text, marks = document.text, marks_of(document)
    comments = marks.spans("doc.comment")
    spaced = [each for each in comments if not text[each[1] : next_line(text, next_line(text, each[1]))].strip()]
    above = next((each for each in reversed(spaced) if each[1] <= lead), None)
    if above is None or text[above[1] : lead].strip() or any(lead <= first < start for first, _ in comments):
        return lead
    is_about_the_file = above[0] < marks.tops[0][0] and len(spaced) == 1 < len(comments)
    return lead if is_about_the_file or not begins_its_line(text, above[0]) else line_start(text, above[0])


def cuts_of(document: Document, pieces: Collection[Span]) -> list[Cut]:
    """In order, and apart from each other. An import leaves the comments above it, which may be about more."""
    blocks, imports = marks_of(document).spans("never.empty"), [each.span for each in import_statements(document)]
    whole, cuts = with_their_wrappers(document, pieces), list[Cut]()
    for wrapper, last in _left_with_one(document, whole):
        whole = [each for each in whole if not lies_in(each, wrapper)]
        cuts += [Cut(wrapper[0], last[0]), Cut(last[1], wrapper[1])]
    for span in whole:
        is_an_import = any(lies_in(each, span) or lies_in(span, each) for each in imports) and not any(
            each.extent[0] >= span[0] and each.offset < span[1] for each in document.facts.declarations
        )
        if span in blocks:
            cuts.append(Cut(*with_its_comments(document, span), document.language.statements.filler))
        else:
            cuts.append(_cut_of(document, span, whole, has_a_lead=not is_an_import))
    return [each if each.filler else _with_a_gap(document.text, each) for each in _joined(document.text, cuts)]


def _left_with_one(document: Document, gone: Collection[Span]) -> Iterator[tuple[Span, Span]]:
    """The lists whose brackets go too, each with its last entry."""
    marks = marks_of(document)
    for wrapper in marks.spans("needs.several"):
        parts = [each["part"] for each in marks.having("wrapper") if each["wrapper"] == wrapper]
        left = [each for each in parts if each not in gone]
        is_plain = len(left) == 1 and not any(lies_in(each, left[0]) for each in gone)
        if is_plain and len(parts) > 1 and left[0] not in marks.spans("needs.brackets"):
            yield wrapper, left[0]


def _cut_of(document: Document, span: Span, gone: Collection[Span], *, has_a_lead: bool) -> Cut:
    text = document.text
    start, end = span[0], _after_its_sign(document, span[1], ",;")
    rest = _after_its_comment(document, end)
    if begins_its_line(text, start) and not text[rest : line_end(text, rest)].strip():
        first = with_its_comments(document, span)[0] if has_a_lead else start
        return Cut(line_start(text, first), next_line(text, max(rest - 1, start)))
    kept = _kept_before(document, span, gone)
    if kept is not None and _is_last_kept(document, span, gone):
        return Cut(kept, span[1])
    following = text[end : line_end(text, end)]
    if following.strip():
        return Cut(start, end + len(following) - len(following.lstrip()))
    return Cut(len(text[:start].rstrip(" \t")), end)


def _neighbours(document: Document, span: Span) -> list[tuple[str, Span]]:
    """The nodes of the list or the block that a piece stands in, with their types."""
    node = document.tree().root.descendant_for_byte_range(*span)
    while node and node.parent and span_of(node.parent) == span:
        node = node.parent
    children = node.parent.children if node and node.parent else []
    return [(each.type, span_of(each)) for each in children if not each.is_extra]


def _kept_before(document: Document, span: Span, gone: Collection[Span]) -> int | None:
    """In a list with commas: where the last entry before it ends that stays."""
    earlier = [each for each in _neighbours(document, span) if each[1][0] < span[0]]
    while len(earlier) > 1 and earlier[-1][0] == ",":
        if earlier[-2][1] not in gone:
            return earlier[-2][1][1]
        earlier = earlier[:-2]
    return None


def _is_last_kept(document: Document, span: Span, gone: Collection[Span]) -> bool:
    """Whether no comma follows it and the entries after it that go too, so that the one before it must go."""
    later = [each for each in _neighbours(document, span) if each[1][0] >= span[1]]
    while len(later) > 1 and later[0][0] == "," and later[1][1] in gone:
        later = later[2:]
    return not later or later[0][0] != ","


def _after_its_sign(document: Document, end: int, signs: str) -> int:
    rest = document.text[end : line_end(document.text, end)]
    sign = rest.lstrip()[:1]
    return end + rest.index(sign) + 1 if sign and sign in signs and document.text[end - 1] != "\n" else end


def _after_its_comment(document: Document, end: int) -> int:
    stop = line_end(document.text, end)
    if document.text[end - 1 : end] == "\n" or not document.text[end:stop].strip():
        return end
    comments = document.roles_in((end, stop)).spans("comment")
    ending = (first for first, last in comments if first >= end and last >= stop)
    return stop if any(not document.text[end:first].strip() for first in ending) else end


def _joined(text: str, cuts: Iterable[Cut]) -> list[Cut]:
    joined: list[Cut] = []
    for cut in sorted(cuts):
        if joined and not (cut.filler or joined[-1].filler or text[joined[-1].end : cut.start].strip()):
            joined[-1] = Cut(joined[-1].start, max(joined[-1].end, cut.end))
        else:
            joined.append(cut)
    return joined


def _with_a_gap(text: str, cut: Cut) -> Cut:
    """Of the blank lines above and below whole lines, the more stay. None stay at the edge of a block or a file."""
    start, end, _ = cut
    if start != line_start(text, start) or end != next_line(text, end - 1):
        return cut
    above, below = blank_lines_before(text, start), blank_lines_after(text, end)
    depth = len(indent_at(text, start))
    if below == len(text) and above == 0:
        return Cut(0, below)
    if below == len(text) or len(indent_at(text, below)) < depth:
        return Cut(above, below if below == len(text) else end)
    if above == 0 or len(indent_at(text, above - 1)) < depth or start - above >= below - end:
        return Cut(start, below)
    return Cut(above, end)
