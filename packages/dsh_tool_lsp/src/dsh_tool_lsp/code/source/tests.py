"""The tests of a file, by what its language calls one. All of it blocks."""

from collections.abc import Iterator
from typing import NamedTuple

from dsh_tool_lsp.code.languages.customs import is_like
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.leads import lead_of

_ABOVE_CHARACTERS = 400


class Test(NamedTuple):
    place: Occurrence
    end: int


def is_test(declaration: Declaration, document: Document, name: str) -> bool:
    """Or what a runner calls around one. `name` is the file's, from the workspace."""
    testing = document.language.testing
    text = document.text
    if testing.is_test_file(name) and is_like(testing.functions, declaration.name):
        return declaration.sort in (Sort.FUNCTION, Sort.TYPE)
    if declaration.sort is not Sort.FUNCTION or not testing.marks:
        return False
    above = text[max(declaration.offset - _ABOVE_CHARACTERS, 0) : declaration.offset]
    if not testing.is_marked(above):  # the exact place of its lead takes longer to find
        return False
    return testing.is_marked(text[lead_of(declaration, document) : declaration.offset])


def tests_in(document: Document, name: str) -> list[Test]:
    """Where tests are methods and a test file shows none, each class with a base may inherit them."""
    testing, written = document.language.testing, list(_written_tests(document, name))
    if written or testing.calls or not testing.is_test_file(name):
        return written
    heirs = (each for each in document.facts.declarations if each.sort is Sort.TYPE and each.bases)
    return [Test(document.written(each.name, each.offset), each.extent[1]) for each in heirs]


def _written_tests(document: Document, name: str) -> Iterator[Test]:
    """One that is only a call is taken to last until the next."""
    testing = document.language.testing
    for each in document.facts.declarations:
        if each.sort is Sort.FUNCTION and is_test(each, document, name):
            yield Test(document.written(each.name, each.offset), each.extent[1])
    calls = testing.beginnings(document.text) if testing.is_test_file(name) else []
    ends = [start for start, _ in calls[1:]] + [len(document.text)]
    for span, end in zip(calls, ends, strict=False):
        yield Test(Occurrence(document, *span), end)
