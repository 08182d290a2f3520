"""Jupyter's notebooks, read as they lie on disk: JSON, with the code in strings."""

import re
from collections.abc import Iterator, Sequence

from dsh_tool_lsp.code.languages.parts import Intake, Names, Syntax
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Region, Span

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|[{}]')
_ESCAPED_SPACE = ("\\n", "\\t")


class NotebookSyntax(Syntax):
    def regions(self, text: str) -> Sequence[Region]:
        """The strings under `source`, in each object that does not call itself a cell of prose."""
        regions: list[Region] = []
        open_objects: list[list[Region] | None] = []
        key = ""
        for token in _TOKEN.finditer(text):
            if token[0] == "{":
                open_objects.append([])
            elif not open_objects:
                continue
            elif token[0] == "}":
                regions += open_objects.pop() or []
            elif token[1]:
                key = token[0].split('"')[1]
            elif key == "cell_type" and token[0] != '"code"':
                open_objects[-1] = None
            elif key == "source" and open_objects[-1] is not None and not token[0][1:].lstrip().startswith("#"):
                open_objects[-1].append(Region(*token.span()))
            elif key == "source" and open_objects[-1] is not None and "\\n" in token[0][:-3]:
                open_objects[-1].append(Region(*token.span()))  # a whole cell in one string, which opens with a comment
        return sorted(regions + [each for unclosed in open_objects for each in unclosed or ()])


class NotebookNames(Names):
    def spellings(self, name: str) -> Sequence[str]:
        """After the escape for a line break or a tab, a name seems to begin with that letter."""
        return [escape[1] + name for escape in _ESCAPED_SPACE]

    def find(self, text: str, name: str) -> Iterator[Span]:
        pattern = rf"(?:(?<![\w\\])|(?<=\\[nt])){re.escape(name)}(?!\w)"
        return (match.span() for match in re.finditer(pattern, text))


class Notebook(Language):
    name = "notebook"
    family = "python"
    extensions = (".ipynb",)
    is_imported = False
    intake = Intake()
    syntax: Syntax = NotebookSyntax()
    names: Names = NotebookNames()
