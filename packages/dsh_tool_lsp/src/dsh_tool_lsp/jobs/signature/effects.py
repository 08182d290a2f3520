"""Whether it matters that the arguments of a call change their order, or are dropped. It blocks."""

from itertools import combinations

from dsh_tool_lsp.code.languages.values import Sort
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.invocations import Doings, marks_of_use
from dsh_tool_lsp.jobs.signature.calls import NewCall


def may_do_otherwise(new: NewCall) -> bool:
    if any(each.doings.has_effect for each in new.dropped):
        return True
    swapped = (
        (one.doings, other.doings) for one, other in combinations(new.kept, 2) if one.item.core > other.item.core
    )
    document = new.call.place.document
    return any(_bears_on(document, one, other) or _bears_on(document, other, one) for one, other in swapped)


def _bears_on(document: Document, one: Doings, other: Doings) -> bool:
    """A call cannot change which value a local holds, but what is in that value, and any variable of the file."""
    shared = _names(document, one) & _names(document, other)
    if document.language.signatures.arguments_move and shared:
        return True
    if not one.has_effect:
        return False
    if other.has_effect or (shared and (one.changes or other.reads)):
        return True
    return any(_may_be_assigned_elsewhere(document, name) for name in _names(document, other))


def _names(document: Document, doings: Doings) -> set[str]:
    return {document.text[start:end] for start, end in doings.variables}


def _may_be_assigned_elsewhere(document: Document, name: str) -> bool:
    """A variable at the top of the file that some function gives a value."""
    if not any(each.sort is Sort.VARIABLE and not each.is_member for each in document.declared(name)):
        return False
    return any("reassigned" in marks_of_use(each) for each in document.occurrences(name))
