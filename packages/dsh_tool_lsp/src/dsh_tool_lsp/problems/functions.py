"""A change that touches only functions, in a language whose signatures are written out, can affect few files.

Those are the files that write one of the functions' names, and those of the classes that inherit one.
"""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.account.hierarchy import Hierarchy
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.problems.changes import Edit
from dsh_tool_lsp.source.declarations import ancestors
from dsh_tool_lsp.source.document import Document, Occurrence

_MAX_FUNCTIONS = 50


class _Written(NamedTuple):
    """A function as it stands in its file. It means something else after another `private:` or `#if`."""

    qualified: str
    text: str
    other_words_before: int


Functions = dict[_Written, Declaration]


async def reached_by_functions(
    job: Job, edits: Sequence[Edit], language: Language, among: frozenset[str]
) -> set[str] | None:
    """None unless the change is surely of that kind."""
    changed = await in_thread(lambda _: _changed_functions(edits)) if language.signatures_are_written else None
    if changed is None or len(changed) > _MAX_FUNCTIONS:
        return None
    if any(_may_be_used_unnamed(each, language) for each in changed.values()):
        return None
    places = await _places_of(job, {each.name for each in changed.values()}, among)
    if await in_thread(partial(_any_passes_it_on, places)):
        return None
    hierarchy = Hierarchy(job.files, job.servers, language, job.budget.part(0.2))
    owners = await hierarchy.owners(changed.values())
    heirs = await hierarchy.named_below(each for some in owners.values() for each in some)
    if not hierarchy.complete:
        return None
    reached = {each.document.path for each in places} | {each.path for each in heirs}
    abstracting = [each for key, each in changed.items() if _may_abstract(each, key.text, language)]
    if abstracting:  # then it is an error to make a value of the class, or of an heir
        classes = {each.name for each in heirs if each.name} | {each.containers[-1] for each in abstracting}
        class_places = await _places_of(job, classes, among)
        if await in_thread(partial(_any_is_renamed, class_places)):
            return None
        reached.update(each.document.path for each in class_places)
    return reached


async def _places_of(job: Job, names: set[str], among: frozenset[str]) -> list[Occurrence]:
    writers = await job.files.holding(names, among)
    return await in_thread(lambda _: [place for each in writers for name in names for place in each.occurrences(name)])


def _any_is_renamed(places: Sequence[Occurrence], check: Check) -> bool:
    """Whether another file may make a value of one of these classes, and never write its name."""
    for place in places:
        check()
        document = place.document
        if document.language.lends_code(document.path) and document.language.may_rename(document.text, *place.span):
            document.learn([place.span])
            if place.role.alias or place.role.in_macro or place.role.in_template:
                return True
    return False


def _may_abstract(function: Declaration, text: str, language: Language) -> bool:
    has_bases = bool(function.owner and function.owner.bases)
    return function.is_member and language.may_abstract(text, has_bases=has_bases)


def _may_be_used_unnamed(function: Declaration, language: Language) -> bool:
    """A constructor, an operator, or the method of an interface, which a lambda may implement."""
    if "constructor" in function.marks or not function.name.isidentifier() or function.name.startswith("operator"):
        return True
    if function.owner and function.owner.kind == "interface":
        return True
    return bool(language.implicit_methods and re.fullmatch(language.implicit_methods, function.name))


def _changed_functions(edits: Iterable[Edit]) -> Functions | None:
    changed: Functions = {}
    for edit in edits:
        if not (edit.old and edit.new and edit.old.has_syntax and edit.new.has_syntax):
            return None
        (old, old_rest), (new, new_rest) = _taken_apart(edit.old), _taken_apart(edit.new)
        if old_rest != new_rest:
            return None
        changed |= {key: old.get(key) or new[key] for key in old.keys() ^ new.keys()}
    return changed


def _taken_apart(document: Document) -> tuple[Functions, list[str]]:
    """A file's outermost functions, and the words of all else that is no comment."""
    functions = [each for each in document.declarations if _is_outermost_function(each)]
    words: list[str] = []
    words_before: dict[int, int] = {}
    done = 0
    for start, end in sorted([*(each.extent for each in functions), *document.comments()]):
        words += document.text[done:start].split()
        words_before[start] = len(words)
        done = max(done, end)
    written = {
        _Written(each.qualified, document.text[slice(*each.extent)], words_before[each.extent[0]]): each
        for each in functions
    }
    return written, words + document.text[done:].split()


def _is_outermost_function(declaration: Declaration) -> bool:
    if declaration.sort is not Sort.FUNCTION or declaration.kind == "macro" or not declaration.name:
        return False
    return declaration.sound and all(each.sort is not Sort.FUNCTION for each in ancestors(declaration.parent))


def _any_passes_it_on(places: Sequence[Occurrence], check: Check) -> bool:
    """Whether a macro, a template or an inferred type may carry the change to a file that does not write the name."""
    for place in places:
        check()
        document = place.document
        if not document.language.lends_code(document.path):
            continue
        document.learn([place.span])
        role = place.role
        if role.text or role.declaration:
            continue
        around = [each for each in ancestors(role.inside) if each.sort is Sort.FUNCTION and each.name]
        if not role.sound or role.in_template or not around:
            return True
        head = document.text[around[-1].extent[0] : around[-1].offset]
        if document.language.infers_result(head):
            return True
    return False
