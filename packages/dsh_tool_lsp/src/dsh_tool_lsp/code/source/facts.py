"""What a file says, as a function of its text alone. All that spans files is derived from this."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import words
from dsh_tool_lsp.code.languages.values import Declaration, Import, Renaming, Sort, Span
from dsh_tool_lsp.code.source.declarations import Declarations, identified, is_listed
from dsh_tool_lsp.code.source.imports import imports_in
from dsh_tool_lsp.code.source.tree import ParseTree

WINDOW = 1 << 14
LONGEST_NAME = 200


class Parsed(NamedTuple):
    declarations: Sequence[Declaration] = ()
    """With their bases, in order. Parameters and local variables are left out."""
    annotated: Sequence[Declaration] = ()
    """The classes that only a comment declares."""
    imports: Sequence[Import] = ()
    renamings: Sequence[Renaming] = ()
    package: tuple[str, ...] = ()
    exported: Sequence[int] = ()
    """The offsets of the names that are made the module's default export."""


class Unread(Enum):
    """Why a file has no facts. The value completes "it is"."""

    NO_GRAMMAR = "in a language whose syntax is not known"
    TOO_LARGE = "too large to be parsed"
    BUNDLE = "minified or bundled"


def windows(start: int, end: int) -> Iterator[Span]:
    """A query holds the interpreter's lock, so it is given a piece at a time."""
    return ((first, min(first + WINDOW, end)) for first in range(start, end, WINDOW))


def facts_of(tree: ParseTree, path: str, text: str, grid: Grid) -> Parsed:
    found: dict[Declaration, None] = {}
    renamings = set()
    for window in windows(0, len(text)):
        some = Declarations(tree, window, path, grid)
        found |= dict.fromkeys(filter(is_listed, some.all))
        for offset, alias in some.aliases.items():
            for _, original in words(text[offset : offset + LONGEST_NAME]):
                renamings.add(Renaming(tree.language.names.bare(original), alias.name))
                break
    matches = tree.importing()
    return Parsed(
        declarations=sorted(found, key=lambda each: each.offset),
        annotated=list(_annotated(tree, path, text, grid)),
        imports=imports_in(tree, matches),
        renamings=sorted(renamings),
        package=tree.package,
        exported=[node.start_byte for captures in matches for node in captures.get("exported", ())],
    )


def _annotated(tree: ParseTree, path: str, text: str, grid: Grid) -> Iterator[Declaration]:
    for name, offset, bases, table in tree.language.inheritance.annotated_classes(text):
        at = grid.position(offset)
        extent, lines = (offset, offset + len(name)), (at.line, at.line)
        declaration = Declaration(path, offset, name, at, Sort.TYPE, "class", extent, lines, bases=bases, table=table)
        yield identified(declaration, tree.language, ())
