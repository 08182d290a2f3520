"""Taking declarations, imports and exports out of a manuscript. All of it blocks."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from dsh_tool_lsp.code.languages.statements import Taking
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.cuts import cuts_of
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import free_uses, is_in_a_function
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import (
    ImportItem,
    ImportStatement,
    import_items,
    import_statements,
    listed_exports,
    marks_of,
)
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite


def cutting(document: Document, pieces: Collection[Span]) -> list[Rewrite]:
    return [Rewrite(start, end, [filler] if filler else ()) for start, end, filler in cuts_of(document, pieces)]


def entry_around(document: Document, span: Span) -> Span | None:
    """The item of an import, or the entry of a list of exports, that a name stands in."""
    items = (item.span for item in import_items(document))
    entries = (each.span for each in listed_exports(document))
    return next((each for each in (*items, *entries) if lies_in(span, each)), None)


def drop_items(manuscript: Manuscript, places: Iterable[Occurrence]) -> None:
    """Those of imports and of lists of exports, in which some names of today stand. An import goes with its last."""
    pieces = defaultdict[str, set[Span]](set)
    for now in filter(None, map(manuscript.where, places)):
        if entry := entry_around(manuscript.document(now.path), (now.start, now.end)):
            pieces[now.path].add(entry)
    manuscript.rewrite({path: cutting(manuscript.document(path), some) for path, some in pieces.items()})


def drop_unused_imports(
    files: Files, manuscript: Manuscript, path: str, is_kept: Callable[[ImportItem], bool] = lambda _: False
) -> None:
    """Those that today's file uses, and the manuscript's no longer does."""
    today = files.document(path)
    plain = (each for each in import_statements(today) if not _is_one_of_several_ways(today, each))
    used = {item.taken for each in plain for item in each.items if uses_of(today, item)}
    while True:  # the last import under a condition takes the condition along, which may have had an import
        document = manuscript.document(path)
        is_offered = document.language.statements.is_offered
        items = (item for item in import_items(document) if item.taken in used)
        unused = [each for each in items if not (uses_of(document, each) or is_offered(each.taken) or is_kept(each))]
        if not unused:
            return
        manuscript.rewrite({path: cutting(document, [each.span for each in unused])})


def _is_one_of_several_ways(document: Document, statement: ImportStatement) -> bool:
    """As one that is tried, with another to fall back on. Alone, it cannot go."""
    start = statement.span[0]
    if statement.is_at_top or statement.guard or is_in_a_function(document, start):
        return False
    return bool(marks_of(document).around("never.empty", start))


def uses_of(document: Document, item: ImportItem) -> list[Occurrence]:
    """Of `import a.b` beside `import a.c`, only those that go on with `.b`."""
    if not item.bound:
        return []
    statements = import_statements(document)
    own = next(each for each in statements if item in each.items)
    uses = free_uses(document, item.bound, imported_at=None if own.is_at_top else item.span[0])
    if item.taken.how is not Taking.MODULE or item.taken.alias or not item.taken.module.startswith(f"{item.bound}."):
        return uses
    others = (one.taken.module for each in statements for one in each.items if one.bound == item.bound and one != item)
    rivals = tuple(f"{each}." for each in others if not f"{item.taken.module}.".startswith(f"{each}."))
    return [each for each in uses if not document.text.startswith(rivals, each.start)]
