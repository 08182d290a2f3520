"""A target: the position that a server is asked about."""

from collections.abc import Sequence
from typing import NamedTuple

from dsh_lsp import Position, Source
from dsh_lsp.kit.text import utf16_length, word_at, words
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Occurrence

_MAX_LISTED = 12


class Target(NamedTuple):
    """`column` is the one asked for, from 1. `word` is the identifier at the position, if there is one."""

    source: Source
    position: Position
    column: int
    line_text: str
    word: str
    others: Sequence["Target"] = ()
    """Asked by name: the symbol's further declarations, such as its overloads."""

    @property
    def name(self) -> str:
        """The identifier that a server takes the position for, which may be the one that ends there."""
        return self.word or word_at(self.line_text, max(self.position.character - 1, 0))


def target_at(files: Files, place: Occurrence | Declaration) -> Target:
    document, at = files.document(place.path), place.position
    source = files.source(document) if files.is_inside(document.path) else None
    line = document.text[slice(*document.grid.span(at.line))]
    return Target(source or files.read(document.path), at, at.character + 1, line, place.name)


async def occurrence_of(files: Files, index: Index, budget: Budget, target: Target) -> Occurrence | None:
    """The name that a target is on."""
    document = files.of_source(target.source)
    if not target.name:
        return None
    found = document.occurrence_at(target.position, document.language.names.bare(target.name))
    await index.roles(filter(None, [found]), budget)  # so that it is not parsed on the event loop
    return found


def explain_miss(target: Target) -> str:
    """The note for an empty answer at a position that is on no identifier."""
    line, column = target.position.line + 1, target.column
    found = list(words(target.line_text))
    if not found:
        return f"line {line} holds no identifier"
    nearest = sorted(sorted(found, key=lambda item: abs(item[0] - column))[:_MAX_LISTED])
    listed = ", ".join(f"{word[:80]} at {utf16_length(target.line_text[:index]) + 1}" for index, word in nearest)
    more = f" and {len(found) - len(nearest)} more" if len(found) > len(nearest) else ""
    return f"character {column} of line {line} is on no identifier; the line has {listed}{more}"
