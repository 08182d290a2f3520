"""Imports that do not run as their file loads, and so close no cycle. All of it blocks."""

import os
from collections import defaultdict
from collections.abc import Sequence

from dsh_tool_lsp.code.languages.lines import begins_its_line
from dsh_tool_lsp.code.languages.statements import Taken, Taking
from dsh_tool_lsp.code.languages.values import Sort, Span
from dsh_tool_lsp.code.source.declarations import ancestors
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.free_names import is_in_a_function, top_declarations, top_imports
from dsh_tool_lsp.code.source.leads import decorators_of
from dsh_tool_lsp.code.source.statements import import_items, marks_of
from dsh_tool_lsp.jobs.moving.declarations.needs import Requirement, is_a_type
from dsh_tool_lsp.jobs.reshaping.imports import add_imports, add_imports_to_function
from dsh_tool_lsp.states.manuscript import Manuscript


def import_late(manuscript: Manuscript, path: str, needs: Sequence[Requirement]) -> list[Requirement]:
    """In the functions that use them, and for type checkers where only an annotation does. Return the rest."""
    document = manuscript.document(path)
    statements = document.language.statements
    is_lazy = any(item.taken == statements.lazy_types for item in import_items(document))
    may_be_lazy = is_lazy or manuscript.is_new(path)
    late = [each for each in needs if _can_wait(each, may_be_lazy=may_be_lazy)]
    for_types = [each for each in late if not all(is_in_a_function(use.document, use.start) for use in each.uses)]
    for_types += (each for each in late if each not in for_types and each.is_only_a_type)
    by_body = defaultdict[Span, dict[Taken, None]](dict)
    for need in late:
        values = (manuscript.where(each) for each in need.uses if not is_a_type(each))
        for now in filter(None, values):
            by_body[marks_of(document).around("function.body", now.start)[0]][need.taken] = None
    for body in sorted(by_body, reverse=True):
        add_imports_to_function(manuscript, path, body, list(by_body[body]))
    is_evaluated = any(use.role.as_type and not use.role.text for each in for_types for use in each.uses)
    lazy = [statements.lazy_types] if statements.lazy_types and is_evaluated else []
    add_imports(manuscript, path, [*lazy, *(each.taken._replace(is_for_types=True) for each in for_types)])
    return [each for each in needs if each not in late]


def _can_wait(need: Requirement, *, may_be_lazy: bool) -> bool:
    def can_wait(use: Occurrence) -> bool:
        if bodies := marks_of(use.document).around("function.body", use.start):
            return is_a_type(use) or begins_its_line(use.document.text, bodies[0][0])
        return is_a_type(use) and (bool(use.role.text) or may_be_lazy) and not _may_be_read(use)

    return need.taken.how is not Taking.ALL and not need.taken.is_for_types and all(map(can_wait, need.uses))


def _may_be_read(annotation: Occurrence) -> bool:
    """A library's decorator or a base may evaluate the annotations of what it is given."""
    document, is_plain = annotation.document, annotation.document.language.calling.is_plain_decorator
    around = list(ancestors(annotation.role.inside))
    decorators = (each.name for own in around for each in decorators_of(own, document))
    if any(not (is_plain(each) or _is_a_neighbour(document, each)) for each in decorators):
        return True
    return not any(each.parameters is not None for each in around) and any(each.bases for each in around)


def _is_a_neighbour(document: Document, name: str) -> bool:
    """Whether it is a function of the file, or is taken from one that the file names by its path."""
    is_declared = any(each.sort is Sort.FUNCTION for each in top_declarations(document, name))
    keys_of = document.language.modules.keys_of_import
    keys = (key for _, item in top_imports(document, name) for key in keys_of(document.path, item.taken.module))
    return is_declared or any(map(os.path.isabs, keys))
