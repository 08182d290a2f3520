"""The language Python, what its servers share, and those that need no more."""

import re

from dsh_lsp import Position, Source
from dsh_lsp.kit.text import index_of, utf16_length
from dsh_lsp_stdio.protocol.columns import CODE_POINTS
from dsh_lsp_stdio.protocol.decode import decode, hover
from dsh_lsp_stdio.protocol.exchange import Exchange, position_params
from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import Language, Record, extensions

PYTHON = Language("python", extensions(python=".py .pyi"))
_RECEIVER = re.compile(r"(\w)\s*\.\s*$")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_PARTLY_KNOWN = re.compile(r"\b(Unknown|Any) +\||\| (Unknown|Any)\b")


class GraduallyTyped(Profile):
    async def is_guess(self, exchange: Exchange, source: Source, line: str, position: Position) -> bool:
        """On a receiver of type `Unknown | Cart`, the definition is Cart's alone. Only the hover shows the rest."""
        index = index_of(line, position.character)
        before = line[max(index - 80, 0) : index]
        if not before.rstrip().endswith(".") or re.search(r"\b(self|cls|super\(\))\.$", before):
            return False
        if receiver := _RECEIVER.search(before):
            position = Position(position.line, position.character - utf16_length(before[receiver.start() :]))
        params = position_params(str(source.path), position)
        parts = decode(hover, await exchange.send("textDocument/hover", params, cancellable=False)).parts
        signature, removed = re.sub(r"^```\w*\n", "", parts[0].text).partition("```")[0][:4000] if parts else "", 1
        signature = signature.replace("(Unknown &", "Unknown (").replace("(Any &", "Any (")  # as ty narrows them
        while removed:
            signature, removed = _BRACKETED.subn("", signature)
        return bool(_PARTLY_KNOWN.search(signature))


RECORDS = [
    Record(
        "ty",
        rank=11,
        language=PYTHON,
        commands={"ty server": "pip install ty"},
        pulls_settings=True,
        project_files=r"ty\.toml|pyproject\.toml|pyvenv\.cfg|\.(git)?ignore",
        profile=GraduallyTyped,
    ),
    # These count code points where LSP counts UTF-16 units.
    Record("jedi-language-server", aliases=("jedi-language-server",), dialect=CODE_POINTS, under_generic=True),
    Record("pylsp", aliases=("pylsp",), dialect=CODE_POINTS, under_generic=True),
]
