"""Java: how an import is written."""

from collections.abc import Sequence

from dsh_tool_lsp.code.languages.statements import Manner, Statements, Taken, Taking


class JavaStatements(Statements):
    def import_text(self, some: Sequence[Taken], manner: Manner) -> str:
        [taken] = some
        return f"import {taken.module}.{'*' if taken.how is Taking.ALL else taken.name};"
