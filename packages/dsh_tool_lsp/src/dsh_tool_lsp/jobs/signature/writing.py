"""A list with other items, in the layout that it has. Each item takes its comments along."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_tool_lsp.code.languages.lines import line_start
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.invocations import Argument, Invocation
from dsh_tool_lsp.code.source.lists import Brackets, ListItem
from dsh_tool_lsp.jobs.signature.binding import NewArgument
from dsh_tool_lsp.states.manuscript import Excerpt, Rewrite

_Pieces = list[str | Excerpt]


class NewItem(NamedTuple):
    """`pieces` stand in place of the core of the `old` one."""

    pieces: Sequence[str | Excerpt]
    old: ListItem | None = None


def kept_item(document: Document, item: ListItem) -> NewItem:
    return NewItem([Excerpt(document.path, *item.core)], item)


def rewritten_call(call: Invocation, arguments: Sequence[NewArgument]) -> Rewrite:
    document, items = call.place.document, list[NewItem]()
    if not arguments and "never.empty" in call.marks:
        start, end = call.brackets.inside
        return Rewrite(start - 1, end + 1)
    for source, keyword in arguments:
        label = f"{keyword}=" if keyword else ""
        if not isinstance(source, Argument):
            items.append(NewItem([label + source]))
        elif source.keyword == keyword:
            items.append(kept_item(document, source.item))
        else:
            items.append(NewItem([label, Excerpt(document.path, source.value, source.item.core[1])], source.item))
    return rewritten_list(document, call.brackets, items)


def rewritten_list(document: Document, brackets: Brackets, items: Sequence[NewItem]) -> Rewrite:
    pieces = _Writer(document, brackets).pieces(items)
    return Rewrite(*brackets.inside, pieces if brackets.are_written else ["(", *pieces, ")"])


class _Writer:
    def __init__(self, document: Document, brackets: Brackets) -> None:
        self._document, self._text, self._brackets = document, document.text, brackets
        self._opening, self._closing = brackets.gaps[0], brackets.gaps[-1]

    def pieces(self, items: Sequence[NewItem]) -> _Pieces:
        if not items:
            return self._comments_that_stay()
        if not self._brackets.items:  # what it holds is a comment, or only space
            written = [piece for each in items for piece in (", ", *each.pieces)][1:]
            return [*written, *self._comments_that_stay()]
        pieces: _Pieces = [self._excerpt(self._opening)]
        for item, gap in zip(items, [*self._gaps_between(items), None], strict=True):
            pieces += self._item(item, gap)
        return [each for each in pieces if each and (isinstance(each, str) or each.start < each.end)]

    def _item(self, item: NewItem, gap: Span | str | None) -> _Pieces:
        """With what follows it, which for the last one is no `gap`."""
        pieces, remark = list(item.pieces), item.old.remark if item.old else (0, 0)
        if item.old:
            (start, end), (first, last) = item.old.core, item.old.whole
            pieces = [self._excerpt((first, start)), *pieces, self._excerpt((end, last))]
        after = self._closing if gap is None else gap
        space = after if isinstance(after, str) else self._text[slice(*after)]
        has_comma = self._brackets.has_last_comma if gap is None else not space.lstrip().startswith(",")
        if remark[0] == remark[1] or "\n" in space:
            following = after if isinstance(after, str) else self._excerpt(after)
        elif gap is None:
            following = "\n" + self._indent_at(self._opening[0])
            has_comma |= self._document.language.signatures.needs_last_comma
        else:
            following = self._line_break()
        return [*pieces, "," if has_comma else "", self._excerpt(remark), following]

    def _gaps_between(self, items: Sequence[NewItem]) -> list[Span | str]:
        """The old ones in their order, so that the lines break where they did."""
        old, kept = self._brackets.items, {each.old for each in items}
        gaps = list[Span | str](self._brackets.gaps[1:-1])
        dropped = [index for index, each in enumerate(old) if each not in kept]
        for index in reversed(dropped[: max(len(old) - len(items), 0)]):
            beside = [each for each in (index, index - 1) if 0 <= each < len(gaps)]
            del gaps[min(beside, key=lambda each: self._breaks(gaps[each]))]
        added = [index for index, each in enumerate(items) if each.old is None]
        for index in added[: max(len(items) - len(old), 0)]:
            gaps.insert(max(index - 1, 0), self._line_break() if self._is_one_to_a_line else " ")
        return gaps

    @property
    def _is_one_to_a_line(self) -> bool:
        if between := self._brackets.gaps[1:-1]:
            return all(map(self._breaks, between))
        return self._breaks(self._opening) and self._brackets.has_last_comma

    def _line_break(self) -> str:
        """With the margin of an item that begins a line, or else one that lines up with the first item."""
        for start, end in reversed(self._brackets.gaps[:-1]):
            if self._breaks((start, end)):
                before, _, margin = self._text[start:end].rpartition("\n")
                continuation = " \\" if before.rstrip("\r").endswith("\\") else ""
                return f"{continuation}\n{margin}"
        start = self._opening[1]
        indent = self._indent_at(start)
        return "\n" + indent.ljust(start - line_start(self._text, start))

    def _indent_at(self, offset: int) -> str:
        line = self._text[line_start(self._text, offset) : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _comments_that_stay(self) -> _Pieces:
        gaps = dict.fromkeys([self._opening, self._closing])
        return [self._excerpt(each) for each in gaps if self._text[slice(*each)].strip()]

    def _breaks(self, gap: Span | str) -> bool:
        return "\n" in (gap if isinstance(gap, str) else self._text[slice(*gap)])

    def _excerpt(self, span: Span) -> Excerpt:
        return Excerpt(self._document.path, *span)
