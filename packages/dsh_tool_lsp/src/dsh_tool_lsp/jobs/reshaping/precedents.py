"""What a file's own imports say of where a new one goes, and of how it is written. All of it blocks."""

from collections.abc import Iterable, Sequence

from dsh_tool_lsp.code.languages.statements import Manner, Taken
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.free_names import is_in_a_function
from dsh_tool_lsp.code.source.statements import ImportStatement, block_around, import_statements, marks_of


def manner_of(*documents: Document) -> Manner:
    """As the first of them that has an import with quotes writes that."""
    for document in documents:
        quoted = [each for each in import_statements(document) if document.text[each.module_span[1] :][:1] in "'\""]
        if plain := [each for each in quoted if not each.is_by_call]:
            texts = [document.text[slice(*each.span)] for each in plain]
            is_tight = any("{" in each and not each.partition("{")[2][:1].isspace() for each in texts)
            quote = document.text[plain[0].module_span[1]]
            return Manner(quote, ";" if texts[0].endswith(";") else "", "" if is_tight else " ")
    text = "".join(each.text for each in documents)
    return Manner("'" if text.count("'") > text.count('"') else '"', ";" if ";\n" in text or ";\r" in text else "")


def imports_beside(document: Document, statement: ImportStatement) -> list[ImportStatement]:
    """Those of its block, with itself."""
    block = block_around(document, statement.span[0])
    return [each for each in import_statements(document) if block_around(document, each.span[0]) == block]


def leading_imports(document: Document) -> list[ImportStatement]:
    """Those at the top that no other code stands before."""
    return _before_other_code(document, (each for each in import_statements(document) if each.is_at_top or each.guard))


def early_imports(document: Document) -> list[ImportStatement]:
    """Those at the top that run before any code that is the file's own, though a `try` may part them."""
    outer = (each for each in import_statements(document) if not is_in_a_function(document, each.span[0]))
    return _before_other_code(document, outer)


def _before_other_code(document: Document, harmless: Iterable[ImportStatement]) -> list[ImportStatement]:
    """A statement at the top is no other code if it holds one of the `harmless` imports."""
    marks = marks_of(document)
    passed_over = {*marks.head, *(marks.top_around(each.span[0]) for each in harmless)}
    first = next((top[0] for top in marks.tops if top not in passed_over), len(document.text))
    return [each for each in import_statements(document) if each.is_at_top and each.span[0] < first]


def nearest_kin(taken: Taken, early: Sequence[ImportStatement], leading: Sequence[ImportStatement]) -> ImportStatement:
    """The last import from the same package, or else the last one before any code."""
    plain = [each for each in early if not each.is_passed_on]
    kin = [each for each in plain if each.module.partition(".")[0] == taken.module.partition(".")[0]]
    return (kin or [each for each in plain if each in leading] or leading)[-1]
