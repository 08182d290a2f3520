"""The language Python, and those of its servers that need no behaviour of their own."""

from dsh_lsp_stdio.protocol.columns import CODE_POINTS
from dsh_lsp_stdio.servers.record import Language, Record, extensions

PYTHON = Language("python", extensions(python=".py .pyi"))

RECORDS = [
    Record("ty", rank=11, language=PYTHON, commands={"ty server": "pip install ty"}),
    # These count code points where LSP counts UTF-16 units.
    Record("jedi-language-server", aliases=("jedi-language-server",), dialect=CODE_POINTS, under_generic=True),
    Record("pylsp", aliases=("pylsp",), dialect=CODE_POINTS, under_generic=True),
]
