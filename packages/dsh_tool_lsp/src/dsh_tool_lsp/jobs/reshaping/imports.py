"""Adding imports to a manuscript. They come out plain: `style` orders them. All of it blocks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

from dsh_tool_lsp.code.languages.lines import begins_its_line, comma_like, indent_at, line_end, line_start
from dsh_tool_lsp.code.languages.statements import Manner, Taken, Taking
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.cuts import with_its_comments, with_their_wrappers
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.spans import lies_in
from dsh_tool_lsp.code.source.statements import ImportStatement, import_statements, marks_of
from dsh_tool_lsp.jobs.reshaping.precedents import (
    early_imports,
    imports_beside,
    leading_imports,
    manner_of,
    nearest_kin,
)
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite


def add_imports(
    manuscript: Manuscript,
    path: str,
    wanted: Iterable[Taken],
    *,
    beside: Occurrence | None = None,
    like: Document | None = None,
) -> None:
    """At the top of a file, or `beside` the import that a place of today lies in. What is there is not added again.

    A file with no import of its own writes them as the file `like` does.
    """
    wanted = list(dict.fromkeys(wanted))
    neighbour = manuscript.where(beside) if beside else None
    if neighbour:
        path = neighbour.path
    document = manuscript.document(path)
    statements, manner = import_statements(document), manner_of(document, *filter(None, [like]))
    if near := next((each for each in statements if neighbour and lies_in(neighbour[1:], each.span)), None):
        block = imports_beside(document, near)
        wanted = [each._replace(is_for_types=True) if near.guard else each for each in wanted]
        manuscript.rewrite({path: list(_among(document, block, near, wanted, manner, copies_comment=True))})
        return
    guarded = [each for each in wanted if each.is_for_types and document.language.statements.guard]
    if guarded and not any(each.guard for each in statements):
        _add_at_top(manuscript, path, [each for each in wanted if each not in guarded], manner)
        _add_guarded(manuscript, path, guarded, manner)
    elif guarded:
        first = next(each for each in statements if each.guard)
        block = imports_beside(document, first)
        manuscript.rewrite({path: list(_among(document, block, block[-1], guarded, manner))})
        _add_at_top(manuscript, path, [each for each in wanted if each not in guarded], manner)
    else:
        _add_at_top(manuscript, path, wanted, manner)


def add_imports_to_function(manuscript: Manuscript, path: str, body: Span, wanted: Sequence[Taken]) -> None:
    """At the start of a body of the current text, which has lines of its own."""
    document = manuscript.document(path)
    text, lines = document.text, _texts_of(document, wanted, Manner())
    indent = indent_at(text, body[0])
    if opening := next((each for each in marks_of(document).spans("function.opening") if each[0] == body[0]), None):
        at = line_end(text, opening[1])
        is_spaced = not text[at:].lstrip("\r").removeprefix("\n").partition("\n")[0].strip()
        written = "".join(f"\n{indent}{each}" for each in lines) + ("" if is_spaced else "\n")
    else:
        at = line_start(text, with_its_comments(document, body)[0])
        written = "".join(f"{indent}{each}\n" for each in lines) + "\n"
    manuscript.rewrite({path: [Rewrite(at, at, [written])]})


def _add_at_top(manuscript: Manuscript, path: str, wanted: Sequence[Taken], manner: Manner) -> None:
    document = manuscript.document(path)
    lazy_types = document.language.statements.lazy_types
    present = {item.taken for each in import_statements(document) if each.is_at_top for item in each.items}
    wanted, leading = [each for each in wanted if each not in present], leading_imports(document)
    if lazy_types in wanted and leading:  # it must come first
        at = line_start(document.text, leading[0].span[0])
        manuscript.rewrite({path: [Rewrite(at, at, [*_texts_of(document, [lazy_types], manner), "\n\n"])]})
        _add_at_top(manuscript, path, wanted, manner)
    elif wanted and leading:
        early = early_imports(document)
        beside = defaultdict[int, list[Taken]](list)
        for taken in wanted:
            is_one_list = document.language.statements.shares_names_in_folder
            last = leading[-1] if is_one_list else nearest_kin(taken, early, leading)
            beside[early.index(last)].append(taken)
        added = (_among(document, early, early[index], some, manner) for index, some in beside.items())
        manuscript.rewrite({path: list(chain.from_iterable(added))})
    elif wanted:
        first = sorted(wanted, key=lambda each: each != lazy_types)
        manuscript.rewrite({path: [_after_the_head(document, "\n".join(_texts_of(document, first, manner)))]})


def _add_guarded(manuscript: Manuscript, path: str, wanted: Sequence[Taken], manner: Manner) -> None:
    """The condition is written through the file's own import of its module, if it has one."""
    document = manuscript.document(path)
    statements = document.language.statements
    needs, guard = statements.guard_needs, statements.guard
    assert needs
    items = (item for each in leading_imports(document) for item in each.items if item.taken.how is Taking.MODULE)
    if whole := next((each for each in items if each.taken.module == needs.module), None):
        guard = f"{whole.bound}.{guard}"
    else:
        _add_at_top(manuscript, path, [needs], manner)
    document = manuscript.document(path)
    at = line_end(document.text, leading_imports(document)[-1].span[1])
    written = statements.under_guard(guard, _texts_of(document, wanted, manner))
    manuscript.rewrite({path: [Rewrite(at, at, [f"\n\n{written}"])]})


def _after_the_head(document: Document, written: str) -> Rewrite:
    marks, text = marks_of(document), document.text
    if marks.head:
        at = line_end(text, max(end for _, end in marks.head))
        return Rewrite(at, at, [f"\n\n{written}"])
    if not marks.tops:
        return Rewrite(len(text), len(text), ["\n" if text.strip() else "", f"{written}\n"])
    at = line_start(text, with_its_comments(document, marks.tops[0])[0])
    return Rewrite(at, at, [f"{written}\n{document.language.statements.gap}"])


def _among(
    document: Document,
    block: Sequence[ImportStatement],
    last: ImportStatement,
    wanted: Sequence[Taken],
    manner: Manner,
    *,
    copies_comment: bool = False,
) -> Iterator[Rewrite]:
    """A name joins an import of its module if it can. The others follow the import `last`."""
    text, statements = document.text, document.language.statements
    present = {item.taken for each in block for item in each.items}
    apart = []
    for taken in (each for each in wanted if each not in present):
        host = next((each for each in block if _can_join(taken, each)), None) if statements.lists_names else None
        if host is None:
            apart.append(taken)
            continue
        at = host.items[-1].span[0]
        yield Rewrite(at, at, [statements.item_text(taken), comma_like(text, at)])
    if not apart:
        return
    top = marks_of(document).top_around(last.span[0])
    if statements.shares_names_in_folder and top:  # its imports stand in one pair of brackets
        yield _in_brackets(document, top, [each for each in block if lies_in(each.span, top)], apart, manner)
        return
    [(start, end)] = with_their_wrappers(document, [last.span]) if last.is_by_call else [last.span]
    after = with_its_comments(document, (start, end))[1]
    comment = text[end:after] if copies_comment else ""
    parting = f"\n{indent_at(text, start)}" if begins_its_line(text, start) else "; "
    yield Rewrite(after, after, [f"{parting}{each}{comment}" for each in _texts_of(document, apart, manner)])


def _in_brackets(
    document: Document, top: Span, inside: Sequence[ImportStatement], wanted: Sequence[Taken], manner: Manner
) -> Rewrite:
    text, statements, last = document.text, document.language.statements, inside[-1]
    if not begins_its_line(text, last.span[0]):
        every = [*(item.taken for each in inside for item in each.items), *wanted]
        return Rewrite(*top, [statements.import_text(every, manner)])
    at = line_end(text, last.span[1])
    return Rewrite(at, at, [f"\n{indent_at(text, last.span[0])}{statements.item_text(each)}" for each in wanted])


def _can_join(taken: Taken, host: ImportStatement) -> bool:
    if taken.how is not Taking.NAME or host.is_by_call or not host.items or host.items[-1].taken.how is not Taking.NAME:
        return False
    return (host.module, host.is_for_types, host.is_passed_on) == (taken.module, taken.is_for_types, taken.is_passed_on)


def _texts_of(document: Document, wanted: Collection[Taken], manner: Manner) -> list[str]:
    statements, groups = document.language.statements, dict[object, list[Taken]]()
    if statements.shares_names_in_folder:
        return [statements.import_text(list(wanted), manner)]
    for taken in wanted:
        is_listed = statements.lists_names and taken.how is Taking.NAME
        groups.setdefault(taken._replace(name="", alias="") if is_listed else taken, []).append(taken)
    return [statements.import_text(each, manner) for each in groups.values()]
