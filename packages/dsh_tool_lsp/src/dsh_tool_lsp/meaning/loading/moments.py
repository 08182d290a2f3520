"""Which names of a file are evaluated while it loads. All of it blocks."""

from collections.abc import Iterable, Iterator

from dsh_tool_lsp.code.languages.values import Declaration, Role, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence


def imports_in_place(document: Document) -> bool:
    return document.language.modules.loading == "in place"


def is_a_value(role: Role) -> bool:
    return role.sound and not (role.text or role.imported or role.as_type or role.declaration)


def is_a_free_value(role: Role) -> bool:
    return is_a_value(role) and not (role.member or role.keyword or role.conditional or role.in_lookup)


def run_at_load(places: Iterable[Occurrence], *, with_annotations: bool) -> Iterator[Occurrence]:
    for place in places:
        role = place.role
        if role.conditional or role.in_exports:
            continue
        if is_a_value(role):
            is_deferred = _lies_in("deferred", place) if imports_in_place(place.document) else runs_with(role)
            if not is_deferred:
                yield place
        elif with_annotations and is_an_evaluated_annotation(place):
            yield place


def is_an_evaluated_annotation(place: Occurrence) -> bool:
    """It is not quoted, lies in no function's body, and its file does not put all annotations off."""
    role, document = place.role, place.document
    if not (role.sound and role.as_type) or role.text or not _lies_in("annotation", place):
        return False
    before = document.tree().matches((0, place.start), "loading.scm")
    return not _lies_in("deferred", place) and not any("defers.annotations" in each for each in before)


def _lies_in(capture: str, place: Occurrence) -> bool:
    nodes = (
        node for each in place.document.tree().matches(place.span, "loading.scm") for node in each.get(capture, ())
    )
    return any(node.start_byte <= place.start < node.end_byte for node in nodes)


def runs_with(role: Role) -> Declaration | None:
    """The function or the member with which a place runs."""
    holder = role.inside
    while holder and holder.sort is not Sort.FUNCTION and not holder.is_member:
        holder = holder.parent
    return holder
