"""Where a file uses what its top level has declared or imported, by its syntax alone. All of it blocks."""

from collections.abc import Iterable

from dsh_tool_lsp.code.languages.values import Declaration, Sort, Span
from dsh_tool_lsp.code.languages.words import name_spans
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import ImportItem, ImportStatement, import_statements, listed_exports, marks_of


def free_uses(document: Document, name: str, *, imported_at: int | None = None) -> list[Occurrence]:
    """With the entries of its lists of exports, and without its imports and declarations.

    For a name that is `imported_at` an offset in a function, they are its uses in that function.
    """
    places = document.occurrences(name)
    roles = document.roles_at([each.span for each in places])
    listed = {each.name_span for each in listed_exports(document)} if places else set()
    locals_ = [each.declaration for each in roles if each.declaration and each.declaration.scope]
    importing = _functions_that_import(document, name) if places else []
    own = [each for each in importing if imported_at is not None and each[0] <= imported_at < each[1]][-1:]
    if own:
        locals_, importing = [], []
    found = []
    for place, role in zip(places, roles, strict=True):
        is_code = not role.text or (role.embedded and (role.as_type or role.text == "a comment"))
        is_code |= role.text == "a string" and bool(marks_of(document).around("quoted.type", place.start))
        is_a_name = not (
            role.member or role.reserved or role.keyword or role.imported or role.declaration or role.in_lookup
        )
        is_hidden = any(_hides(each, place) for each in locals_) or any(lies_in(place.span, each) for each in importing)
        if place.span in listed or (is_code and is_a_name and not is_hidden and not _follows_a_dot(place)):
            found.append(place)
    return [each for each in found if all(lies_in(each.span, body) for body in own)]


def _follows_a_dot(place: Occurrence) -> bool:
    """No grammar has marked it as a member in a string, a comment or a macro."""
    role = place.role
    return bool(role.text or role.in_macro) and place.before(1) == "." and place.before(2) != ".."


def _functions_that_import(document: Document, name: str) -> list[Span]:
    """Their bodies."""
    inner = (each for each in import_statements(document) if not each.is_at_top)
    starts = (item.span[0] for each in inner for item in each.items if item.bound == name)
    return [body for start in starts for body in marks_of(document).around("function.body", start)[-1:]]


def _hides(local: Declaration, place: Occurrence) -> bool:
    start, end = local.scope or (0, 0)
    if not start <= place.start < end:
        return False
    marks = marks_of(place.document)
    if local.sort is Sort.PARAMETER:  # in `def f(limit=limit)`, the default is still the outer one
        bodies = [each for each in marks.spans("function.body") if each[1] == end]
        return place.start >= bodies[0][0] if bodies else place.start > local.extent[1]
    if place.document.language.visibility.locals_keep_to_blocks:
        start, end = (marks.around("block", local.offset) or [(start, end)])[-1]
        return place.start < end and place.start >= (start if local.sort is Sort.FUNCTION else local.extent[1])
    return not any(start <= each.start < end for each in marked(place.document, "rebound", local.name))


def marked(document: Document, capture: str, name: str) -> list[Occurrence]:
    """The places of a name that have a capture of `statements.scm`."""
    places = (Occurrence(document, *each) for each in marks_of(document).spans(capture))
    return [each for each in places if each.name == name]


def names_in(document: Document, spans: Iterable[Span]) -> set[str]:
    """All that may be one, also in comments and strings."""
    return {document.text[slice(*each)] for span in spans for each in name_spans(document.text, *span)}


def top_declarations(document: Document, name: str) -> list[Declaration]:
    return [each for each in document.declared(name) if not (each.parent or each.is_member or each.scope)]


def top_imports(document: Document, name: str) -> list[tuple[ImportStatement, ImportItem]]:
    """Those outside any function that give the name."""
    outer = (each for each in import_statements(document) if not is_in_a_function(document, each.span[0]))
    return [(each, item) for each in outer for item in each.items if item.bound == name]


def binds(document: Document, name: str) -> bool:
    return bool(top_declarations(document, name) or top_imports(document, name))


def is_in_a_function(document: Document, offset: int) -> bool:
    return bool(marks_of(document).around("function.body", offset))
