"""What a place does to the field that it names, from the matches of `writes.scm`. All of it blocks."""

from enum import Enum

from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.tree import Captures, span_of

_QUERY = "writes.scm"


class FieldWrite(Enum):
    """By its capture, the strongest first."""

    GIVEN = "given"
    """The field gets a value, or is deleted."""
    ALTERED = "altered"
    """Its value is changed in place."""
    LENT = "lent"
    """Other code gets the means to write it."""


def write_at(place: Occurrence) -> FieldWrite | None:
    """None where the syntax shows none."""
    if not place.document.has_syntax:
        return None
    tree = place.document.tree()
    name = tree.root.descendant_for_byte_range(*place.span)
    return _write_of(name, tree.matches(place.span, _QUERY)) if name else None


def _write_of(node: Node, matches: list[Captures]) -> FieldWrite | None:
    """In `a.b = 1`, the part `b` shares the lot of the whole, and the holder `a` is altered."""
    is_a_holder = False
    while not (write := _marked(node, matches)):
        around = next((each for each in matches if node in (*each.get("part", ()), *each.get("holder", ()))), None)
        if around is None:
            return None
        is_a_holder |= node in around.get("holder", ())
        node = around["whole"][0]
    return FieldWrite.ALTERED if is_a_holder and write is FieldWrite.GIVEN else write


def _marked(node: Node, matches: list[Captures]) -> FieldWrite | None:
    return next((write for write in FieldWrite for each in matches if node in each.get(write.value, ())), None)


def rank_among_fields(field: Declaration, document: Document) -> int | None:
    """How many of its class's own fields come before it, if they can be given their values by their order."""
    if field.owner is None or not document.has_syntax:
        return None
    matches = document.tree().matches(field.owner.extent, _QUERY)
    ordered = {node.start_byte for each in matches for node in each.get("ordered", ())}
    own = sorted(each.offset for each in document.facts.declarations if each.owner == field.owner)
    offsets = [each for each in own if each in ordered]
    return offsets.index(field.offset) if field.offset in offsets else None


def fills_by_order(type_name: Occurrence, rank: int) -> bool:
    """Whether a value of the type is made here, with enough unnamed values to reach the field of that rank."""
    if not type_name.document.has_syntax:
        return False
    tree = type_name.document.tree()
    for making in (each for each in tree.matches(type_name.span, _QUERY) if "made" in each):
        if any(name.offset == type_name.start for name in tree.names_in(making["made"][0])):
            values = {each for each in making["values"][0].named_children if not each.is_extra}
            inside = tree.matches(span_of(making["values"][0]), _QUERY)
            named = {node for each in inside for node in each.get("named", ())}
            if len(values - named) > rank or any(node in values for each in inside for node in each.get("spread", ())):
                return True
    return False
