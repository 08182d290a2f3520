"""Names that a pattern binds. Grammars have too many patterns to list, so a server says where such a name begins."""

from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.declarations import ancestors, identified
from dsh_tool_lsp.code.source.document import Occurrence


def bound_at(place: Occurrence) -> Declaration | None:
    """For a place that a server gives as a definition, and that no query knows as one. It blocks.

    Inside a declaration the name is a local of that, as a type's parameter is too.
    """
    role, line = place.role, place.position.line
    if role.text or role.reserved or role.imported or role.member or not (role.sound or role.inside):
        return None
    around = [each for each in ancestors(role.inside) if each.sort in (Sort.FUNCTION, Sort.TYPE, Sort.BLOCK)]
    parent = around[0] if around else None
    declaration = Declaration(
        place.path,
        place.start,
        place.name,
        place.position,
        Sort.VARIABLE,
        "variable",
        place.span,
        (line, line),
        parent=parent,
        scope=parent.extent if parent else None,
    )
    return identified(declaration, place.document.language, place.document.facts.package)
