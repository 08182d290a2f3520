"""How the declarations of two states differ. All of it blocks."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.languages.values import Declaration, Head, Sort
from dsh_tool_lsp.code.source.declarations import is_prominent
from dsh_tool_lsp.code.source.document import Document

_MANY_LINES = 2000


class Redeclared(NamedTuple):
    """The declarations are the old ones, by name. The outermost come first."""

    altered: dict[str, list[Declaration]]
    """They are still there, with another head or in another file."""
    removed: dict[str, list[Declaration]]
    """Without the members of a class or a file that is removed too."""
    added: set[str]
    displaced: list[Declaration]
    """All that their own files no longer declare, whether removed or moved."""
    narrowed: set[str]
    """Those of `altered` that need more arguments than they did, or take fewer."""


def redeclared(old: Sequence[Document], new: Sequence[Document], check: Checkpoint) -> Redeclared:
    """For the files that differ, as each state has them."""
    before, after = _heads(old, check), _heads(new, check)
    old_arities, new_arities = _arities(before), _arities(after)
    home_of = partial(_home, {each.path for each in (*old, *new) if each.facts.package})
    kept = {(home_of(each), each.name, head.text) for each, head in after.items()}
    qualified, names = {each.qualified for each in after}, {each.name for each in after}
    at_home, paths = {(each.path, each.qualified) for each in after}, {each.path for each in new}
    found = Redeclared({}, {}, names - {each.name for each in before}, [], set())
    for each in sorted(before, key=lambda each: len(each.containers)):
        if (each.path, each.qualified) not in at_home:
            found.displaced.append(each)
        # The members of a class that was renamed are still there.
        is_gone = each.qualified not in qualified and (each.name not in names or ".".join(each.containers) in qualified)
        if is_gone:
            if found.removed.keys().isdisjoint(each.containers) and not (each.containers and each.path not in paths):
                found.removed.setdefault(each.name, []).append(each)
        elif (home_of(each), each.name, before[each].text) not in kept:
            name = each.containers[-1] if each.is_constructor and each.containers else each.name
            found.altered.setdefault(name, []).append(each)
            if _is_narrowed(old_arities.get(each.qualified), new_arities.get(each.qualified)):
                found.narrowed.add(name)
    return found


class _Arity(NamedTuple):
    """Of all the overloads of a function."""

    least: int
    most: int


def _arities(heads: Mapping[Declaration, Head]) -> dict[str, _Arity]:
    arities: dict[str, _Arity] = {}
    for each, head in heads.items():
        if each.parameters is not None:
            own = _Arity(head.required, len(each.parameters))
            other = arities.get(each.qualified, own)
            arities[each.qualified] = _Arity(min(own.least, other.least), max(own.most, other.most))
    return arities


def _is_narrowed(old: _Arity | None, new: _Arity | None) -> bool:
    return old is not None and new is not None and (new.least > old.least or new.most < old.most)


def _home(in_packages: Collection[str], declaration: Declaration) -> Hashable:
    """A member that moves with its class is reached as before, and so is what moves within its package."""
    if declaration.owner:
        return ""
    return declaration.identity[0] if declaration.path in in_packages else declaration.path


def _heads(documents: Iterable[Document], check: Checkpoint) -> dict[Declaration, Head]:
    """What other code can rest on. What only a function or a value holds is the server's to find."""
    heads = {}
    for document in documents:
        check()
        for each in document.facts.declarations:
            if each.scope is None and each.sort is not Sort.PARAMETER and is_prominent(each):
                heads[each] = document.head_of(each)
    return heads


def new_lines(old: Document | None, new: Document) -> set[int]:
    """From zero. Where lines have only gone, it is those on both sides."""
    lines = split_lines(new.text)
    if old is None:
        return set(range(len(lines)))
    steps = SequenceMatcher(None, split_lines(old.text), lines, autojunk=len(lines) > _MANY_LINES).get_opcodes()
    spans = ((first, last) for tag, _, _, first, last in steps if tag != "equal")
    touched = {line for first, last in spans for line in (range(first, last) or [first - 1, first])}
    return touched.intersection(range(len(lines)))


def around_new_lines(old: Document | None, new: Document) -> list[Declaration]:
    lines, touched = split_lines(new.text), new_lines(old, new)
    innermost = {line: each for each in units_of(new) for line in range(each.lines[0], each.lines[1] + 1)}
    return list(dict.fromkeys(innermost[line] for line in sorted(touched) if line in innermost and lines[line].strip()))


def units_of(document: Document) -> Iterator[Declaration]:
    """The outermost come first."""
    return filter(is_a_unit, sorted(document.facts.declarations, key=lambda each: (each.extent[0], -each.extent[1])))


def is_a_unit(declaration: Declaration) -> bool:
    """Whether it is a piece of code that other code can name. A plain field is only a part of its class."""
    is_a_field = declaration.sort is Sort.VARIABLE and declaration.is_member and "holder" not in declaration.marks
    return bool(declaration.name) and declaration.sort not in (Sort.BLOCK, Sort.NAMESPACE) and not is_a_field
