"""The files whose problems a change can alter, the likeliest first."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from dsh_lsp.kit.text import split_lines
from dsh_lsp.kit.threads import Check, in_thread
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration, Sort
from dsh_tool_lsp.problems.changes import Edit
from dsh_tool_lsp.problems.functions import reached_by_functions
from dsh_tool_lsp.project.files import Files
from dsh_tool_lsp.source.document import Document

_MAX_NAMES = 200
_MAX_UNIMPORTED = 30


class Affected(NamedTuple):
    likely: list[str]
    """They write a name whose declaration changed."""
    others: list[str]
    """The nearest importers first."""


async def affected_by(job: Job, edits: Sequence[Edit], language: Language, among: frozenset[str]) -> Affected:
    """`edits` and `among` are of one family."""
    files = job.files
    texts = [document for edit in edits for document in (edit.old, edit.new) if document]
    found = await dependents(files, texts, language, among)
    unimported = await _unimported_users(files, edits, among.difference(found))
    if (reached := await reached_by_functions(job, edits, language, among)) is not None:
        found = [path for path in found if path in reached]
    removed, touched = await in_thread(lambda _: (removed_names(edits), _touched_names(edits)))
    likely = await files.candidates(sorted(touched)[:_MAX_NAMES], among)
    # What still writes a name that is gone is looked at even if no import leads to it.
    sure = unimported.union(await files.candidates(sorted(removed)[:_MAX_NAMES], among))
    first = dict.fromkeys([*(path for path in found if path in sure or path in likely), *sorted(sure)])
    return Affected(list(first), [path for path in found if path not in first])


async def dependents(files: Files, changed: Sequence[Document], language: Language, among: frozenset[str]) -> list[str]:
    """The files that depend on the changed ones, directly or through others, the nearest first."""
    if language.dependence == "all":
        return sorted(among)
    if language.dependence == "imports":
        found = await in_thread(partial(_importers, changed, await files.holding([""], among)))
    else:
        found = await _naming(files, changed, among)
    if await in_thread(lambda _: any(each.language.affects_all(each.path, each.text) for each in (*changed, *found))):
        return list(dict.fromkeys([*(each.path for each in found), *sorted(among)]))
    return [each.path for each in found]


async def _unimported_users(files: Files, edits: Sequence[Edit], among: frozenset[str]) -> set[str]:
    """A build may import for a file, by a flag or a generated file. A name that many write is no sign of that."""
    names = await in_thread(lambda _: _changed_outermost_names(edits))
    writers = await files.candidates(sorted(names)[:_MAX_NAMES], among)
    return set(writers) if len(writers) <= _MAX_UNIMPORTED else set()


def _changed_outermost_names(edits: Iterable[Edit]) -> set[str]:
    names = set()
    for edit in edits:
        if edit.old and edit.new:
            outermost = filter(_is_outermost, edit.old.declarations)
            names |= {each.name for each in outermost if edit.old.text[slice(*each.extent)] not in edit.new.text}
    return names


def _is_outermost(declaration: Declaration) -> bool:
    parent = declaration.parent
    return bool(declaration.name) and not declaration.is_member and (parent is None or parent.sort is Sort.NAMESPACE)


def removed_names(edits: Iterable[Edit]) -> set[str]:
    """Those of the declarations that a file had, and that no changed file has now. It blocks."""
    edits = list(edits)
    before = {each.qualified: each.name for edit in edits if edit.old for each in edit.old.declarations if each.name}
    after = {each.qualified for edit in edits if edit.new for each in edit.new.declarations}
    names_after = {qualified.rpartition(".")[2] for qualified in after}
    # The members of a class that was renamed are still there.
    return {
        name
        for qualified, name in before.items()
        if qualified not in after and (name not in names_after or qualified.rpartition(".")[0] in after)
    }


def _touched_names(edits: Iterable[Edit]) -> set[str]:
    """Those of the declarations whose first line is not as it was."""
    names = set()
    for edit in edits:
        kept = set(split_lines(edit.new.text)) if edit.new else set()
        lines = split_lines(edit.old.text) if edit.old else []
        for each in edit.old.declarations if edit.old else ():
            if each.name and lines[each.position.line] not in kept:
                names.add(each.name)
    return names


def _importers(changed: Sequence[Document], documents: Sequence[Document], check: Check) -> list[Document]:
    """Breadth first, to the end: a type may pass through any number of files."""
    by_key: dict[str, list[Document]] = defaultdict(list)
    for document in documents:
        check()
        for key in document.remembered("imports", partial(document.language.imports, document.path, document.text)):
            by_key[key].append(document)
    order, seen = list(changed), {each.path for each in changed}
    for document in order:
        check()
        for key in document.language.import_keys(document.path):
            new = [each for each in by_key.pop(key, ()) if each.path not in seen]
            seen.update(each.path for each in new)
            order += new
    return order[len(changed) :]


async def _naming(files: Files, changed: Sequence[Document], among: frozenset[str]) -> list[Document]:
    """The same where a file needs no import to use what another declares."""
    found: dict[str, Document] = {}
    level, followed = changed, set[str]()
    while level and len(found) < len(among):
        names = await in_thread(partial(_outermost_names, level)) - followed
        followed |= names
        new = {path: version for path, version in (await files.candidates(names, among)).items() if path not in found}
        level = await in_thread(partial(_writing, await files.load(new), names))
        found |= {each.path: each for each in level}
    return list(found.values())


def _outermost_names(documents: Iterable[Document], check: Check) -> set[str]:
    names: set[str] = set()
    for document in documents:
        check()
        for each in filter(_is_outermost, document.declarations):
            names.update([each.name, *document.language.spellings(each.name)])
    return names


def _writing(documents: Iterable[Document], names: Collection[str], check: Check) -> list[Document]:
    found = []
    for document in documents:
        check()
        text = document.text.lower() if document.language.ignores_case else document.text
        if any(word in names for word in re.findall(r"\w+", text)):
            found.append(document)
    return found
