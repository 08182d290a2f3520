"""The declarations that a change has touched, and the files that use them."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import Checkpoint, in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Importer, Index
from dsh_tool_lsp.code.languages.customs import head_of
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.symbols.outline import is_prominent
from dsh_tool_lsp.states.changes import Changes, Edit

_MAX_NAMES, _MAX_HEAD_CHARACTERS = 200, 4000
_END_OF_HEAD = re.compile(r"[{;]|:[ \t]*(#.*)?\r?$|\n\s*\n", re.MULTILINE)


class Touched(NamedTuple):
    """The declarations are the old ones, by name."""

    altered: dict[str, list[Declaration]]
    """They are still there, with another head or in another file."""
    removed: dict[str, list[Declaration]]
    """Without the members of a class or a file that is removed too."""
    added: set[str]
    places: dict[str, list[Occurrence]]
    """Where each altered or removed name is written, in the files of its language."""
    importers: Sequence[Importer]
    """Of the changed files."""
    orphans: set[str]
    """The files that import one which is gone."""

    edited: Collection[str]

    @property
    def users(self) -> list[str]:
        """The files that a check must not pass over."""
        writers = (place.path for some in self.places.values() for place in some)
        return list(dict.fromkeys([*writers, *sorted(self.orphans)]))


async def touched_by(job: Job, changes: Changes) -> Touched:
    """It gives the order of a check and finds its blind spots, but spares no file."""
    index, budget, edits = job.index.aside(), job.budget.little(at_most=5), list(changes.edits.values())
    altered, removed, added = await in_thread(lambda check: _compared(edits, check))
    places: dict[str, list[Occurrence]] = {}
    importers, orphans = list[Importer](), set[str]()
    for family in sorted({job.files.language(each.path).family for each in edits if each.old} - {""}):
        own = [each for each in edits if each.old and job.files.language(each.path).family == family]
        language, paths = job.files.language(own[0].path), {each.path for each in own}
        names = [name for name, some in (altered | removed).items() if any(each.path in paths for each in some)]
        if names:
            importers += (await index.importers(sorted(paths), budget)).items
            near = paths.union(each.path for each in importers)
            documents = (await index.writers(names[:_MAX_NAMES], language)).items
            for name, found in (await _places(names[:_MAX_NAMES], documents)).items():
                apart = await _with_their_own(index, (altered | removed)[name], found, near, budget)
                places.setdefault(name, []).extend(each for each in found if each.path not in apart)
        if gone := [each.path for each in own if not each.new]:
            orphans.update(each.path for each in (await index.importers(gone, budget)).items)
    return Touched(altered, removed, added, places, importers, orphans, changes.edits.keys())


async def _with_their_own(
    index: Index, changed: Sequence[Declaration], places: Sequence[Occurrence], near: Collection[str], budget: Budget
) -> set[str]:
    """The files that declare another symbol of a module's name, and import no changed file."""
    far = [each for each in by_document(places) if each.path not in near]
    if not far or any(each.is_member for each in changed):
        return set()
    identities = {each.identity for each in changed}
    own = (await index.declared_in(far, changed[0].name, budget)).items
    return {each.path for each in own if not (each.containers or each.scope or each.identity in identities)}


async def _places(names: Collection[str], documents: Sequence[Document]) -> dict[str, list[Occurrence]]:
    def places_in(document: Document) -> Iterable[tuple[str, Sequence[Occurrence]]]:
        return ((name, document.occurrences(name)) for name in names if name in document.text)

    found: dict[str, list[Occurrence]] = {name: [] for name in names}
    for name, some in await joined_in_thread(places_in, documents):
        found[name] += some
    return found


def _compared(
    edits: Sequence[Edit], check: Checkpoint
) -> tuple[dict[str, list[Declaration]], dict[str, list[Declaration]], set[str]]:
    """What is altered, removed and added. The outermost come first."""
    before, after = (_heads((each.old for each in edits), check), _heads((each.new for each in edits), check))
    kept = {(_home(each), each.name, head) for each, head in after.items()}
    qualified, names = {each.qualified for each in after}, {each.name for each in after}
    deleted = {each.path for each in edits if not each.new}
    altered: dict[str, list[Declaration]] = {}
    removed: dict[str, list[Declaration]] = {}
    for each in sorted(before, key=lambda each: len(each.containers)):
        # The members of a class that was renamed are still there.
        is_gone = each.qualified not in qualified and (each.name not in names or ".".join(each.containers) in qualified)
        if is_gone:
            if removed.keys().isdisjoint(each.containers) and not (each.containers and each.path in deleted):
                removed.setdefault(each.name, []).append(each)
        elif (_home(each), each.name, before[each]) not in kept:
            is_constructor = each.is_constructor and each.containers
            altered.setdefault(each.containers[-1] if is_constructor else each.name, []).append(each)
    return altered, removed, names - {each.name for each in before}


def _home(declaration: Declaration) -> str:
    """A member that moves with its class is reached as before."""
    return "" if declaration.owner else declaration.path


def _heads(documents: Iterable[Document | None], check: Checkpoint) -> dict[Declaration, str]:
    """What other code can rest on. What only a function or a value holds is the server's to find."""
    heads = {}
    for document in filter(None, documents):
        check()
        for each in document.facts.declarations:
            if each.scope is None and each.sort is not Sort.PARAMETER and is_prominent(each):
                limit = min(each.extent[1], each.offset + _MAX_HEAD_CHARACTERS)
                end = _END_OF_HEAD.search(document.text, each.offset, limit)
                before = head_of(each, document.text, _MAX_HEAD_CHARACTERS)
                head = before + document.text[each.offset : end.start() if end else limit]
                heads[each] = "".join(head.split())
    return heads
