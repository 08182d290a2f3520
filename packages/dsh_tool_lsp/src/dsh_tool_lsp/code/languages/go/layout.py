"""Go as gofmt and goimports lay it out. They break no line."""

from collections.abc import Sequence

from dsh_tool_lsp.code.languages.go.packages import is_standard_package
from dsh_tool_lsp.code.languages.layout import Sortable, Sorter, Styling
from dsh_tool_lsp.code.languages.premises import Premises


class _Goimports(Sorter):
    parts_sections = True

    def section(self, statement: Sortable) -> int:
        return 0 if is_standard_package(statement.module) else 1


class GoLayout(Styling):
    aligns_columns = True

    def sorters(self, path: str, premises: Premises, arriving: Sequence[str]) -> Sequence[Sorter]:
        return [_Goimports()]
