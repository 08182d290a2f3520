"""The servers that are built on Jedi. They count code points where LSP counts UTF-16 units."""

from dsh_lsp_stdio.protocol.columns import CODE_POINTS
from dsh_lsp_stdio.servers.record import Record

RECORDS = [
    Record("jedi-language-server", other_commands=("jedi-language-server",), dialect=CODE_POINTS),
    Record("pylsp", other_commands=("pylsp",), dialect=CODE_POINTS),
]
