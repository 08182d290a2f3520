"""Deciding where the lines of some code end. Only white space, last commas and needless parentheses change."""

import math
from collections.abc import Sequence

from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.jobs.reshaping.style.groups import Build, Group, Grouper, Strand
from dsh_tool_lsp.jobs.reshaping.style.measures import Ruler, is_unbroken, needs_comma
from dsh_tool_lsp.states.manuscript import Rewrite


def typeset(ruler: Ruler, node: Node) -> list[Rewrite]:
    """What the formatter would change in a node, as far as its ways are known. Blocks in it are only indented."""
    setter = _Typesetter(ruler, node.start_byte)
    setter.write(Grouper(ruler.sheet).strand(node), ruler.to_line_end(node.end_byte))
    setter.keep((node.end_byte, node.end_byte))
    return setter.rewrites


class _Typesetter:
    """A group stays on one line if it fits there with `rest`, which is what follows it up to the next possible end."""

    def __init__(self, ruler: Ruler, start: int) -> None:
        self.rewrites: list[Rewrite] = []
        self._ruler, self._sheet, self._formatter = ruler, ruler.sheet, ruler.formatter
        self._done, self._waiting = start, ""
        self._column, self._indent = ruler.columns(self._sheet.before(start)), self._sheet.indent_at(start)

    def write(self, strand: Strand, rest: float) -> None:
        for index, each in enumerate(strand):
            if isinstance(each, Group):
                self._group(each, self._ruler.head(strand[index + 1 :], rest))
            else:
                self.keep(each)

    def _group(self, group: Group, rest: float) -> None:
        width = self._ruler.flat([group])
        if self._fits(width + rest) or (is_unbroken(group) and width < math.inf):
            self._flat([group])
        elif group.build is Build.CHAIN:
            self._lines(group.items, self._indent + self._formatter.indent * ("hanging" in group.marks), rest)
        elif group.build is Build.DROP:
            self._new_line(self._indent + self._formatter.indent)
            self.write(group.items[0], rest)
        elif group.build is Build.WRAP:
            self._wrap(group, rest)
        elif self._can_hug(group, rest):
            self._hug(group, rest)
        else:
            self._open(group)

    def _flat(self, strand: Strand) -> None:
        for each in strand:
            if not isinstance(each, Group):
                self.keep(each)
                continue
            has_brackets = each.build is Build.LIST and "optional" not in each.marks
            if has_brackets:
                self._sign(each.opening, "(")
            self._put(" " if each.build is Build.DROP else self._ruler.padding(each))
            self._side_by_side(each.items)
            if needs_comma(each):
                self._sign(each.comma, ",")
            if has_brackets:
                self._put(self._ruler.padding(each))
                self._sign(each.closing, ")")

    def _side_by_side(self, items: Sequence[Strand]) -> None:
        for index, item in enumerate(items):
            self._put(" " if index else "")
            self._flat(item)

    def _lines(self, items: Sequence[Strand], indent: str, rest: float) -> None:
        for index, item in enumerate(items):
            if index:
                self._new_line(indent)
            self.write(item, rest if index == len(items) - 1 else 0)

    def _open(self, group: Group) -> None:
        """With the items between the lines of the brackets."""
        outer, inner = self._indent, self._indent + self._formatter.indent
        self._sign(group.opening, "(")
        self._new_line(inner)
        is_snug = "snug" in group.marks and not self._ruler.is_held_open(group)
        is_single = len(group.items) == 1 and "bare.single" not in group.marks and "commaless" not in group.marks
        if is_snug and not is_single and self._fits(self._ruler.inner(group)):
            self._side_by_side(group.items)
            has_comma = needs_comma(group)
        elif "filled" in group.marks and "broken" not in group.marks:
            self._fill(group.items)
            has_comma = True
        else:
            has_comma = self._ends_in_comma(group)
            self._lines(group.items, inner, has_comma)
        if has_comma:
            self._sign(group.comma, ",")
        self._new_line(outer)
        self._sign(group.closing, ")")

    def _fill(self, items: Sequence[Strand]) -> None:
        for index, item in enumerate(items):
            if index and self._fits(self._ruler.flat(item) + 2):
                self._put(" ")
            elif index:
                self._new_line(self._indent)
            self.write(item, 0)

    def _ends_in_comma(self, group: Group) -> bool:
        if needs_comma(group) or (group.comma and self._formatter.comma_breaks):
            return True
        is_bare = len(group.items) == 1 and "bare.single" in group.marks
        if group.build is Build.WRAP or is_bare or "commaless" in group.marks:
            return False
        return self._formatter.commas == "all" or (self._formatter.commas == "literals" and "literal" in group.marks)

    def _can_hug(self, group: Group, rest: float) -> bool:
        if group.hugged is None or self._ruler.is_held_open(group):
            return False
        before, hugged, after = _parted(group.items, group.hugged)
        head = self._ruler.head(hugged, rest + 1, is_hugged=True)
        return self._fits(1 + self._spaced(before) + head) and self._spaced(after) < math.inf

    def _spaced(self, items: Sequence[Strand]) -> float:
        return sum(self._ruler.flat(each) + 1 for each in items)

    def _hug(self, group: Group, rest: float) -> None:
        assert group.hugged is not None
        indent, (before, hugged, after) = self._indent, _parted(group.items, group.hugged)
        self._sign(group.opening, "(")
        self._side_by_side([*before, ()])
        last = hugged[-1]
        if isinstance(last, Group) and last.build is Build.DROP:
            has_comma = self._ends_in_comma(group)
            self.write(hugged[:-1], 0)
            self._new_line(indent + self._formatter.indent)
            self.write(last.items[0], has_comma)
            if has_comma:
                self._sign(group.comma, ",")
            self._new_line(indent)
        else:
            self.write(hugged, self._spaced(after) + 1 + rest)
            self._side_by_side([(), *after])
        self._sign(group.closing, ")")

    def _wrap(self, group: Group, rest: float) -> None:
        """No parentheses are needed where brackets of the value's own can take the break."""
        [value] = group.items
        first = value[0]
        operands = (
            first.items if len(value) == 1 and isinstance(first, Group) and first.build is Build.CHAIN else [value]
        )
        pieces = [each for operand in operands for each in operand]
        has_own_lines = any(self._ruler.flat([each]) == math.inf for each in pieces if not _is_list(each))
        if has_own_lines and (group.opening or len(operands) == 1):
            self.keep(group.span)
        elif (
            len(operands) == 2
            and _absorbs(pieces[-1])
            and self._fits(self._spaced(operands[:1]) + self._ruler.head(operands[1], 0))
        ):
            self._side_by_side([operands[0], ()])
            self.write(operands[1], rest)
        elif len(operands) == 1 and all(map(_is_plain, value)) and not self._is_better_wrapped(value, rest):
            self.write(value, rest)
        else:
            self._open(group)

    def _is_better_wrapped(self, value: Strand, rest: float) -> bool:
        """Whether it fits on a line of its own, while its first bracket does not fit here."""
        room = self._formatter.width - self._ruler.columns(self._indent + self._formatter.indent)
        return not self._fits(self._ruler.head(value, rest)) and self._ruler.flat(value) <= room

    def _fits(self, width: float) -> bool:
        return self._column + width <= self._formatter.width

    def _sign(self, written: Span | None, otherwise: str) -> None:
        if written:
            self.keep(written)
        else:
            self._put(otherwise)

    def _put(self, text: str) -> None:
        self._waiting += text
        self._column += len(text)

    def _new_line(self, indent: str) -> None:
        self._waiting += f"\n{indent}"
        self._column, self._indent = self._ruler.columns(indent), indent

    def keep(self, span: Span) -> None:
        """What was put since the last such span takes the place of all that lies between the two."""
        (start, end), text = span, self._sheet.text
        if text[self._done : start].replace("\r\n", "\n") != self._waiting:
            self.rewrites.append(Rewrite(self._done, start, [self._waiting]))
        self._done, self._waiting = end, ""
        if text.find("\n", start, end) < 0:
            self._column += self._ruler.columns(text[start:end])
            return
        old, new = self._sheet.indent_at(start), self._indent
        self._column = self._ruler.columns(self._sheet.before(end))
        for line in self._sheet.lines_in(start, end):
            self._indent = self._sheet.indent_at(line)
            if old != new and self._indent.startswith(old) and text[line : self._sheet.line_end(line)].strip():
                self.rewrites.append(Rewrite(line, line + len(old), [new]))
                self._indent = new + self._indent[len(old) :]
                if line == self._sheet.line_start(end):
                    self._column += self._ruler.columns(new) - self._ruler.columns(old)


def _parted(items: Sequence[Strand], index: int) -> tuple[Sequence[Strand], Strand, Sequence[Strand]]:
    return items[:index], items[index], items[index + 1 :]


def _is_list(piece: Span | Group) -> bool:
    return isinstance(piece, Group) and piece.build is Build.LIST


def _is_plain(piece: Span | Group) -> bool:
    """Whether it needs no brackets around it, wherever it is broken."""
    return not isinstance(piece, Group) or piece.build is Build.LIST


def _absorbs(piece: Span | Group) -> bool:
    return isinstance(piece, Group) and "absorbing" in piece.marks and bool(piece.items)
