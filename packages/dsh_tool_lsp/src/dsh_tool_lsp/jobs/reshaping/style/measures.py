"""How wide the groups of a text are: on one line, and up to where a line may first end."""

import math
from functools import cached_property
from unicodedata import combining, east_asian_width

from dsh_tool_lsp.code.languages.layout import FormatterSettings
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.jobs.reshaping.style.galley import Galley
from dsh_tool_lsp.jobs.reshaping.style.groups import Build, Group, Strand


class Ruler:
    def __init__(self, galley: Galley, formatter: FormatterSettings) -> None:
        self.galley, self.formatter = galley, formatter
        self._widths: dict[tuple[Build, Span], float] = {}

    def columns(self, text: str) -> int:
        tabs = text.count("\t") * (self.formatter.tab_width - 1)
        if text.isascii():
            return len(text) + tabs
        return sum(0 if combining(each) else 1 + (east_asian_width(each) in "WF") for each in text) + tabs

    def flat(self, strand: Strand) -> float:
        """Infinite if it cannot stand on one line."""
        return sum(self._of_group(each) if isinstance(each, Group) else self._of_text(each) for each in strand)

    def _of_text(self, span: Span) -> float:
        text = self.galley.text[slice(*span)]
        return math.inf if "\n" in text else self.columns(text)

    def _of_group(self, group: Group) -> float:
        key = group.build, group.span
        if key not in self._widths:
            self._widths[key] = math.inf if self._must_break(group) else self.inner(group) + self._frame(group)
        return self._widths[key]

    def inner(self, group: Group) -> float:
        """Of its items on one line."""
        return (
            sum(map(self.flat, group.items)) + max(len(group.items) - 1, 0) * len(joint_of(group)) + needs_comma(group)
        )

    def _frame(self, group: Group) -> int:
        if group.build is Build.LIST and "optional" not in group.marks:
            return 2 + 2 * len(self.padding(group))
        return int(group.build is Build.DROP)

    def padding(self, group: Group) -> str:
        return " " if "padded" in group.marks and group.items and self.formatter.pads_braces else ""

    def _must_break(self, group: Group) -> bool:
        is_too_wide = "narrow" in group.marks and len(group.items) > 1
        return self.is_held_open(group) or (is_too_wide and self.inner(group) > self.formatter.narrow_width)

    def is_held_open(self, group: Group) -> bool:
        """Whether each item has its own line, however short they are."""
        if group.build is not Build.LIST or not group.items:
            return group.build is Build.CHAIN and "broken" in group.marks
        if "stays.open" in group.marks and group.opening:
            return not self.galley.text[group.opening[1] : self.galley.line_end(group.opening[1])].strip()
        return "broken" in group.marks or bool(self.formatter.comma_breaks and group.comma and not needs_comma(group))

    def head(self, strand: Strand, rest: float, *, is_hugged: bool = False) -> float:
        """Up to its first possible end of line. If it has none, what follows it adds `rest`."""
        width = 0.0
        for each in strand:
            if not isinstance(each, Group):
                if self._of_text(each) == math.inf or each[1] in self._weightless:
                    return width + self.to_line_end(each[0])
                width += self._of_text(each)
            elif is_unbroken(each) or (is_hugged and "unbroken.hugged" in each.marks and each.hugged is None):
                width += self._of_group(each)
            elif each.build is Build.CHAIN:
                return width + self.head(each.items[0], 0)
            else:
                return width + (each.build is not Build.DROP)
        return width + rest

    def to_first_block(self, strand: Strand) -> float:
        """Up to the first end of line that it cannot do without."""
        width = 0.0
        for each in strand:
            if self.flat([each]) < math.inf:
                width += self.flat([each])
            elif not isinstance(each, Group):
                return width + self.to_line_end(each[0])
            elif each.hugged is None or self.is_held_open(each):
                return width + 1
            else:
                before = sum(self.flat(item) + 1 for item in each.items[: each.hugged])
                return width + 1 + before + self.to_first_block(each.items[each.hugged])
        return width

    def to_line_end(self, start: int) -> int:
        """Some comments do not count."""
        end = self.galley.line_end(start)
        comment = self._weightless.get(end, end)
        return self.columns(self.galley.text[start : comment if comment >= start else end].rstrip())

    @cached_property
    def _weightless(self) -> dict[int, int]:
        return {self.galley.end_of(each): each.start_byte for each in self.galley.marked("comment.weightless")}


def needs_comma(group: Group) -> bool:
    """Whether the comma after its last item has a meaning, as in a tuple of one."""
    is_significant = "comma.single" in group.marks or "commaless" in group.marks
    return bool(group.comma) and len(group.items) == 1 and is_significant


def joint_of(group: Group) -> str:
    """What stands between its items on one line."""
    return "" if group.build is Build.CHAIN and "fluent" in group.marks else " "


def is_unbroken(group: Group) -> bool:
    return not group.items or "unbroken" in group.marks
