"""The orders in which Java's imports are commonly kept."""

from collections.abc import Sequence

from dsh_tool_lsp.code.languages.layout import Rank, Sortable, Sorter, Styling
from dsh_tool_lsp.code.languages.premises import Premises


class _StaticApart(Sorter):
    def __init__(self, *, static_first: bool) -> None:
        self._static_first = static_first

    def section(self, statement: Sortable) -> int:
        return int(("static" in statement.text.split()) != self._static_first)

    def rank(self, statement: Sortable) -> Rank:
        return self.section(statement), statement.module


class JavaLayout(Styling):
    def sorters(self, path: str, premises: Premises, arriving: Sequence[str]) -> Sequence[Sorter]:
        return _StaticApart(static_first=True), _StaticApart(static_first=False)
