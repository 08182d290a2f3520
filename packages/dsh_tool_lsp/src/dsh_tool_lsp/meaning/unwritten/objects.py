"""Where code may hold an object of a class."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.calls import holder_given
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.kinship.classes import Classes


class Whereabouts(NamedTuple):
    names: Collection[str]
    """Those of the class and its heirs."""
    kin: Sequence[Declaration]
    """The project's classes in whose bodies `self` may be such an object."""
    writers: Sequence[Document]
    """The files that may write one of the names."""


async def whereabouts_of(files: Files, index: Index, classes: Classes, owner: Declaration) -> Whereabouts:
    family = [owner, *await classes.heirs([owner])]
    names = {each.name for each in family} - {""}
    kin = [each for each in (*family, *await classes.lineage([owner])) if files.is_own(each.path)]
    return Whereabouts(names, kin, classes.seen(await index.writers(names, files.language_of(owner))))


def variables_of(classes: Collection[str], document: Document) -> list[Occurrence]:
    """The places of the variables that are assigned an object of some classes, or have the type of one. It blocks."""
    reaches: set[tuple[str, Span]] = set()
    for holder in filter(None, (holder_given(place) for name in classes for place in document.occurrences(name))):
        local = holder.local_declaration()
        reaches.add((holder.name, local.scope if local and local.scope else (0, len(document.text))))
    return [
        place
        for name, (start, end) in sorted(reaches)
        for place in document.occurrences(name)
        if start <= place.start < end
    ]
