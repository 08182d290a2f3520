"""Assembly, in which a compiler's name may follow an underscore or a middle dot."""

import re
from collections.abc import Iterator, Sequence

from dsh_tool_lsp.code.languages.parts import Names
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Span


class AssemblyNames(Names):
    def spellings(self, name: str) -> Sequence[str]:
        return [f"_{name}"]

    def find(self, text: str, name: str) -> Iterator[Span]:
        return (match.span(1) for match in re.finditer(rf"(?<!\w)_?({re.escape(name)})(?!\w)", text, re.ASCII))


class Assembly(Language):
    name = family = "assembly"
    extensions = (".s", ".asm")
    names: Names = AssemblyNames()


LANGUAGES = [Assembly()]
