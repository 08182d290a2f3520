"""The orders in which includes are commonly kept."""

from collections.abc import Sequence

from dsh_tool_lsp.code.languages.layout import Rank, Sortable, Sorter, Styling
from dsh_tool_lsp.code.languages.premises import Premises


class _SystemApart(Sorter):
    def __init__(self, *, system_first: bool) -> None:
        self._system_first = system_first

    def section(self, statement: Sortable) -> int:
        return int(statement.module.startswith("<") != self._system_first)

    def rank(self, statement: Sortable) -> Rank:
        return self.section(statement), statement.module


class CppLayout(Styling):
    orders_by_habit = False

    def sorters(self, path: str, premises: Premises, arriving: Sequence[str]) -> Sequence[Sorter]:
        return _SystemApart(system_first=True), _SystemApart(system_first=False)
