"""A list in brackets as it is laid out: its items, the comments of each, and the space between them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Span


class ListItem(NamedTuple):
    core: Span
    whole: Span
    """With the comments that stand before it, and those between it and its comma."""
    remark: Span
    """The comment that ends its line, with the space before that. It may be empty."""


class Brackets(NamedTuple):
    inside: Span
    items: Sequence[ListItem] = ()
    gaps: Sequence[Span] = ()
    """Before each item, and after the last. One holds a comma only if that begins a line."""
    has_last_comma: bool = False
    are_written: bool = True
    """If not, `inside` is the only item, or the place where a list would stand."""


class Split(NamedTuple):
    """`nodes` has those of each item."""

    brackets: Brackets
    nodes: Sequence[Sequence[Node]]


def split_list(listing: Node, text: str, shift: int = 0, groups: Collection[int] = ()) -> Split | None:
    """An offset of the tree is `shift` less than that in `text`. The nodes with the ids `groups` hold several items.

    None if the list is not closed.
    """
    tokens = [each for child in listing.children for each in (child.children if child.id in groups else [child])]
    opener = next((index for index, each in enumerate(tokens) if each.type in ("(", "{")), None)
    if opener is None or tokens[-1].type not in (")", "}") or tokens[-1].is_missing:
        return None
    nodes, commas, comments = [list[Node]()], list[int](), list[Span]()
    for token in tokens[opener + 1 : -1]:
        start, end = token.start_byte + shift, token.end_byte + shift
        if token.type == ",":
            commas.append(start)
            nodes.append([])
        elif not token.is_extra or token.is_error:
            nodes[-1].append(token)
        elif text[start] != "\\":
            comments.append((start, start + len(text[start:end].rstrip())))
    has_last_comma = bool(commas) and not nodes[-1]
    if not nodes[-1]:
        nodes.pop()
    if not all(nodes):
        return None
    inside = tokens[opener].end_byte + shift, tokens[-1].start_byte + shift
    cores = [(each[0].start_byte + shift, each[-1].end_byte + shift) for each in nodes]
    items, gaps = _Layout(text, inside, comments).of(cores, commas)
    return Split(Brackets(inside, items, gaps, has_last_comma), nodes)


def unwritten_list(span: Span) -> Brackets:
    """For `x => 1`, whose item has no brackets around it, and with an empty span for `new Cart`."""
    start, end = span
    if start == end:
        return Brackets(span, gaps=[span], are_written=False)
    return Brackets(span, [ListItem(span, span, (end, end))], [(start, start), (end, end)], are_written=False)


class _Layout:
    def __init__(self, text: str, inside: Span, comments: Sequence[Span]) -> None:
        self._text, self._inside, self._comments = text, inside, comments

    def of(self, cores: Sequence[Span], commas: Sequence[int]) -> tuple[list[ListItem], list[Span]]:
        items, gaps, done = list[ListItem](), list[Span](), self._inside[0]
        for index, (start, end) in enumerate(cores):
            is_last = index == len(cores) - 1
            following = self._inside[1] if is_last else cores[index + 1][0]
            first = self._start_of_comments(done, start)
            gaps.append((done, first))
            comma = commas[index] if index < len(commas) else None
            if comma is not None and not self._breaks(end, comma):
                last, done = self._end_of_comments(end, comma), comma + 1
            else:
                last = done = end if self._breaks(end, following) else self._end_of_comments(end, following)
            # After several items on one line, the last comment is about all of them.
            is_shared = is_last and index > 0 and not self._breaks(cores[index - 1][1], start)
            has_remark = self._breaks(done, following) and not is_shared
            remark = done, self._end_of_comments(done, following) if has_remark else done
            items.append(ListItem((start, end), (first, last), remark))
            done = remark[1]
        return items, [*gaps, (done, self._inside[1])]

    def _start_of_comments(self, after: int, item: int) -> int:
        """A comment that ends the line of the opening bracket is no item's."""
        for start, end in self._comments:
            ends_first_line = not self._breaks(self._inside[0], start) and self._breaks(end, item)
            if after <= start < item and not ends_first_line:
                return start
        return item

    def _end_of_comments(self, after: int, before: int) -> int:
        """Of those that begin on the same line."""
        ends = (end for start, end in self._comments if after <= start < before and not self._breaks(after, start))
        return max(ends, default=after)

    def _breaks(self, start: int, end: int) -> bool:
        return self._text.find("\n", start, end) >= 0
