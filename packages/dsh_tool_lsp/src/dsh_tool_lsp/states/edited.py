"""The declarations whose text a change has touched."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from dsh_lsp.kit.text import split_lines
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.states.changes import Edit


def edited_in(edit: Edit) -> list[Declaration]:
    """The innermost one around each line that is new, or from which a line has gone. It blocks."""
    if edit.new is None:
        return []
    lines = split_lines(edit.new.text)
    touched: set[int] = set(range(len(lines)))
    if edit.old:
        steps = SequenceMatcher(None, split_lines(edit.old.text), lines, autojunk=len(lines) > 2000).get_opcodes()
        spans = ((first, last) for tag, _, _, first, last in steps if tag != "equal")
        touched = {line for first, last in spans for line in (range(first, last) or [first - 1, first])}
    innermost = {line: each for each in declarations_of(edit.new) for line in range(each.lines[0], each.lines[1] + 1)}
    return list(dict.fromkeys(innermost[line] for line in sorted(touched) if line in innermost and lines[line].strip()))


def removed_by(edit: Edit) -> set[str]:
    """The names that its file no longer declares. It blocks."""
    kept = {each.qualified for each in declarations_of(edit.new)} if edit.new else set()
    before = declarations_of(edit.old) if edit.old else ()
    return {each.name for each in before if each.qualified not in kept and each.scope is None}


def declarations_of(document: Document) -> Iterator[Declaration]:
    """Those that code can name. The outermost come first."""
    for each in sorted(document.facts.declarations, key=lambda each: (each.extent[0], -each.extent[1])):
        is_a_field = each.sort is Sort.VARIABLE and each.is_member and each.marks.isdisjoint(["holder"])
        if each.name and each.sort not in (Sort.BLOCK, Sort.NAMESPACE) and not is_a_field:
            yield each
