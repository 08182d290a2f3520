"""A declaration that leaves a group in brackets becomes a statement of its own. It blocks."""

from collections.abc import Iterator

from dsh_tool_lsp.code.languages.lines import indent_at, line_end, line_start
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.spans import is_in_any
from dsh_tool_lsp.states.manuscript import Excerpt


def out_of_its_group(home: Document, span: Span, statement: Span, word: str) -> Iterator[str | Excerpt]:
    """It gets the word that began the group, and loses the group's indentation and the spaces that aligned it."""
    text, indent, roles = home.text, indent_at(home.text, statement[0]), home.roles_in(span)
    strings, comments, done = roles.spans("string"), roles.spans("comment"), span[0]

    def is_surplus(at: int) -> bool:
        if is_in_any(at, strings):
            return False
        if at - line_start(text, at) < len(indent):
            return text[at] == indent[0]
        is_in_head = statement[0] < at < line_end(text, statement[0]) and not is_in_any(at, comments)
        return is_in_head and text[at - 1 : at + 1] == "  "

    for at in range(*span):
        if at == statement[0]:
            yield from (Excerpt(home.path, done, at), f"{word} ")
            done = at
        elif is_surplus(at):
            yield Excerpt(home.path, done, at)
            done = at + 1
    yield Excerpt(home.path, done, span[1])
