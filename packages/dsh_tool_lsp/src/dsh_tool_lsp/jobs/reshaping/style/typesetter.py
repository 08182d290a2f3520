"""Deciding where the lines of some code end. Only white space, last commas and needless parentheses change."""

import math
from collections.abc import Sequence

from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.jobs.reshaping.style.groups import Build, Group, Grouper, Strand
from dsh_tool_lsp.jobs.reshaping.style.measures import Ruler, is_unbroken, joint_of, needs_comma
from dsh_tool_lsp.jobs.reshaping.style.pen import Pen
from dsh_tool_lsp.states.manuscript import Rewrite


def typeset(ruler: Ruler, node: Node) -> list[Rewrite]:
    """What the formatter would change in a node, as far as its ways are known. Blocks in it are only indented."""
    pen = Pen(ruler, node.start_byte)
    _Typesetter(ruler, pen).write(Grouper(ruler.galley).strand(node), ruler.to_line_end(node.end_byte))
    pen.keep((node.end_byte, node.end_byte))
    return pen.rewrites


class _Typesetter:
    """A group stays on one line if it fits there with `rest`, which is what follows it up to the next possible end."""

    def __init__(self, ruler: Ruler, pen: Pen) -> None:
        self._ruler, self._formatter, self._pen = ruler, ruler.formatter, pen

    def write(self, strand: Strand, rest: float) -> None:
        """Its further lines move as its first has. So the block of a statement, whose depth may matter, never does."""
        first = strand[0].span if isinstance(strand[0], Group) else strand[0]
        indents = self._ruler.galley.indent_at(first[0]), self._pen.indent
        is_flat = True
        for index, each in enumerate(strand):
            if not isinstance(each, Group):
                self._pen.keep(each, *indents)
                continue
            following = self._ruler.head(strand[index + 1 :], rest)
            breaks_along = "flush" in each.marks or ("follows" in each.marks and not is_flat)
            is_flat = not breaks_along and self._stays_flat(each, following)
            if is_flat:
                self._flat([each])
            else:
                self._break(each, following)

    def _stays_flat(self, group: Group, rest: float) -> bool:
        width = self._ruler.flat([group])
        return self._pen.fits(width + rest) or (is_unbroken(group) and width < math.inf)

    def _break(self, group: Group, rest: float) -> None:
        if group.build is Build.CHAIN:
            self._chain(group, rest)
        elif group.build is Build.DROP:
            self._pen.new_line(self._pen.base + self._formatter.indent)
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
                self._pen.keep(each)
                continue
            has_brackets = each.build is Build.LIST and "optional" not in each.marks
            if has_brackets:
                self._pen.sign(each.opening, "(")
            self._pen.put(" " if each.build is Build.DROP else self._ruler.padding(each))
            self._side_by_side(each.items, joint_of(each))
            if needs_comma(each):
                self._pen.sign(each.comma, ",")
            if has_brackets:
                self._pen.put(self._ruler.padding(each))
                self._pen.sign(each.closing, ")")

    def _side_by_side(self, items: Sequence[Strand], joint: str = " ") -> None:
        for index, item in enumerate(items):
            self._pen.put(joint if index else "")
            self._flat(item)

    def _chain(self, group: Group, rest: float) -> None:
        """Calls stay side by side if only the last has several lines."""
        *firsts, last = group.items
        may_trail = "fluent" in group.marks and "hanging" in group.marks and "broken" not in group.marks
        head = sum(map(self._ruler.flat, firsts)) + self._ruler.to_first_block(last)
        if may_trail and self._ruler.flat(last) == math.inf and self._pen.fits(head):
            self._side_by_side(firsts, "")
            self.write(last, rest)
        else:
            inset = ("\t" if self._formatter.indent == "\t" else "  ") * ("inset" in group.marks)
            hangs = "hanging" in group.marks and "flush" not in group.marks
            self._lines(group.items, self._pen.base + self._formatter.indent * hangs, rest, inset)

    def _lines(self, items: Sequence[Strand], indent: str, rest: float, inset: str = "") -> None:
        for index, item in enumerate(items):
            if index:
                self._pen.new_line(indent)
                self._pen.base += inset
            self.write(item, rest if index == len(items) - 1 else 0)

    def _open(self, group: Group) -> None:
        """With the items between the lines of the brackets."""
        outer, inner = self._pen.base, self._pen.base + self._formatter.indent
        self._pen.sign(group.opening, "(")
        self._pen.new_line(inner)
        is_snug = "snug" in group.marks and not self._ruler.is_held_open(group)
        is_single = len(group.items) == 1 and "bare.single" not in group.marks and "commaless" not in group.marks
        if is_snug and not is_single and self._pen.fits(self._ruler.inner(group)):
            self._side_by_side(group.items)
            has_comma = needs_comma(group)
        elif "filled" in group.marks and "broken" not in group.marks:
            self._fill(group.items)
            has_comma = True
        else:
            has_comma = self._ends_in_comma(group)
            self._lines(group.items, inner, has_comma)
        if has_comma:
            self._pen.sign(group.comma, ",")
        self._pen.new_line(outer)
        self._pen.sign(group.closing, ")")

    def _fill(self, items: Sequence[Strand]) -> None:
        for index, item in enumerate(items):
            if index and self._pen.fits(self._ruler.flat(item) + 2):
                self._pen.put(" ")
            elif index:
                self._pen.new_line(self._pen.indent)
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
        return self._pen.fits(1 + self._spaced(before) + head) and self._spaced(after) < math.inf

    def _spaced(self, items: Sequence[Strand]) -> float:
        return sum(self._ruler.flat(each) + 1 for each in items)

    def _hug(self, group: Group, rest: float) -> None:
        assert group.hugged is not None
        indent, (before, hugged, after) = self._pen.base, _parted(group.items, group.hugged)
        self._pen.sign(group.opening, "(")
        self._side_by_side([*before, ()])
        last = hugged[-1]
        if isinstance(last, Group) and last.build is Build.DROP:
            has_comma = self._ends_in_comma(group)
            self.write(hugged[:-1], 0)
            self._pen.new_line(indent + self._formatter.indent)
            self.write(last.items[0], has_comma)
            if has_comma:
                self._pen.sign(group.comma, ",")
            self._pen.new_line(indent)
        else:
            self.write(hugged, self._spaced(after) + 1 + rest)
            self._side_by_side([(), *after])
        self._pen.sign(group.closing, ")")

    def _wrap(self, group: Group, rest: float) -> None:
        """No parentheses are needed where brackets of the value's own can take the break."""
        [value] = group.items
        operands = _operands(value)
        outside = [each for operand in operands for each in operand if not _is_list(each)]
        if self._ruler.flat(outside) == math.inf and (group.opening or len(operands) == 1):
            self._pen.keep(group.span)
        elif len(operands) == 1 and all(map(_is_plain, value)) and not self._is_better_wrapped(value, rest):
            self.write(value, rest)
        elif len(operands) == 2 and self._can_go_bare(operands := [operands[0], *_last_operands(operands[1])]):
            for index, operand in enumerate(operands):
                following = [each for later in operands[index + 1 :] for each in later]
                self._pen.put(" " if index else "")
                self.write(operand, bool(following) + self._ruler.head(following, rest))
        else:
            self._open(group)

    def _can_go_bare(self, operands: Sequence[Strand]) -> bool:
        pieces = [each for operand in operands for each in operand]
        is_plain = all(map(_is_plain, pieces)) and _absorbs(pieces[-1])
        return is_plain and self._pen.fits(self._ruler.head(pieces, 0) + len(operands) - 1)

    def _is_better_wrapped(self, value: Strand, rest: float) -> bool:
        """Whether it fits on a line of its own, while its first bracket does not fit here."""
        room = self._formatter.width - self._ruler.columns(self._pen.indent + self._formatter.indent)
        return not self._pen.fits(self._ruler.head(value, rest)) and self._ruler.flat(value) <= room


def _parted(items: Sequence[Strand], index: int) -> tuple[Sequence[Strand], Strand, Sequence[Strand]]:
    return items[:index], items[index], items[index + 1 :]


def _operands(value: Strand) -> Sequence[Strand]:
    first = value[0]
    return first.items if len(value) == 1 and isinstance(first, Group) and first.build is Build.CHAIN else [value]


def _last_operands(value: Strand) -> Sequence[Strand]:
    """Those of `b in c`, in `a and b in c`."""
    first = value[0]
    return _operands(value) if isinstance(first, Group) and joint_of(first) else [value]


def _is_list(piece: Span | Group) -> bool:
    return isinstance(piece, Group) and piece.build is Build.LIST


def _is_plain(piece: Span | Group) -> bool:
    """Whether it needs no brackets around it, wherever it is broken."""
    return not isinstance(piece, Group) or piece.build is Build.LIST


def _absorbs(piece: Span | Group) -> bool:
    return isinstance(piece, Group) and "absorbing" in piece.marks and bool(piece.items)
