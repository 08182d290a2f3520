"""A name that a file imports only for type checkers, and needs when it runs. All of it blocks."""

from collections.abc import Iterator, Sequence
from itertools import islice

from dsh_tool_lsp.code.languages.values import Import
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.loading.moments import imports_in_place, is_a_free_value, is_an_evaluated_annotation

UNBOUND = "is imported only for type checkers, and is not defined when this runs"


def newly_unbound(old: Document | None, new: Document | None, *, with_annotations: bool = False) -> list[Occurrence]:
    now = list(_needed_at_run_time(new, with_annotations)) if new else []
    before = {each.name for each in _needed_at_run_time(old, with_annotations)} if now and old else set()
    return [each for each in now if each.name not in before]


def counts_on_lazy_annotations(document: Document) -> bool:
    """Whether it could not load if its annotations were evaluated. Later versions of a language may put them off."""
    return any(map(is_an_evaluated_annotation, _needed_at_run_time(document, with_annotations=True)))


def _needed_at_run_time(document: Document, with_annotations: bool) -> Iterator[Occurrence]:
    """The first such place of each name."""
    if not imports_in_place(document):
        return

    def is_needed(place: Occurrence) -> bool:
        role = place.role
        is_free = not (role.member or role.conditional)
        return is_a_free_value(role) or (with_annotations and is_free and is_an_evaluated_annotation(place))

    imports, renamed = document.facts.imports, {each.original for each in document.facts.renamings}
    others = {name for each in imports if not each.is_for_types for name in names_bound_by(each)}
    for_types = (name for each in imports if each.is_for_types for name in names_bound_by(each))
    for name in dict.fromkeys(each for each in for_types if each not in others and each not in renamed):
        places = document.occurrences(name)
        roles = document.roles_at([each.span for each in places])
        if not any(each.takes_all for each in imports) and not any(each.declaration for each in roles):
            yield from islice(filter(is_needed, places), 1)


def names_bound_by(written: Import) -> Sequence[str]:
    if written.names or written.alias or written.default_name:
        return list(filter(None, [*written.names, written.alias, written.default_name]))
    return [] if written.takes_all else words_in(written.module)[:1]
