"""The declarations that a change has touched, and the files that use them."""

import os
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.index.resolver import Fit, Link, Resolver
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.built_output import imports_built_output
from dsh_tool_lsp.meaning.loading.for_types import names_bound_by
from dsh_tool_lsp.states.compare import Difference, Edit

_MAX_NAMES = 200
_ALL = "*"


class Touched(NamedTuple):
    """The declarations are the old ones, by name."""

    altered: dict[str, list[Declaration]]
    """They are still there, with another head or in another file."""
    removed: dict[str, list[Declaration]]
    """Without the members of a class or a file that is removed too."""
    added: set[str]
    places: dict[str, list[Occurrence]]
    """Where each altered or removed name is written, in the files of its language."""
    with_their_own: dict[str, set[str]]
    """For each such name, the files that `places` lacks as they declare another symbol of it."""
    importers: Sequence[Link]
    """Of the changed files. Where a checker takes all files at once, only those that write a changed name."""
    orphans: set[str]
    """The files that import one which is gone."""
    takers: set[str]
    """The files that import a changed one, and write a name which that no longer imports or passes on."""
    edited: Collection[str]
    narrowed: set[str]
    """Those of `altered` that need more arguments than they did, or take fewer."""
    behind_output: set[str]
    """The files that write one of those, and import built output."""

    @property
    def users(self) -> list[str]:
        """The files that a check must not pass over."""
        return self._users_of(self.places)

    @property
    def users_at_run_time(self) -> list[str]:
        """Without those of an altered type of which the running program knows nothing."""
        types = {name for name, some in self.altered.items() if all(map(_is_only_a_type, some))}
        return self._users_of(name for name in self.places if name in self.removed or name not in types)

    def _users_of(self, names: Iterable[str]) -> list[str]:
        writers = (place.path for name in names for place in self.places[name])
        return list(dict.fromkeys([*writers, *sorted(self.orphans | self.takers)]))


async def touched_by(files: Files, index: Index, budget: Budget, changes: Difference) -> Touched:
    """It gives the order of a check and finds its blind spots, but spares no file."""
    index, budget, edits = index.aside(), budget.little(at_most=5), list(changes.edits.values())
    altered, removed, added, _, narrowed = await in_thread(changes.declarations)
    places: dict[str, list[Occurrence]] = {}
    with_their_own: dict[str, set[str]] = {}
    importers, orphans, takers = list[Link](), set[str](), set[str]()
    for family in sorted({files.language(each.path).family for each in edits if each.old} - {""}):
        own = [each for each in edits if each.old and files.language(each.path).family == family]
        language, paths = files.language(own[0].path), {each.path for each in own}
        names = [name for name, some in (altered | removed).items() if any(each.path in paths for each in some)]
        if names:
            documents = (await index.writers(names[:_MAX_NAMES], language)).items
            if any(each.is_checker for each in files.checkers_of(own[0].path)):
                importers += (await index.links(documents, paths, budget)).items
            else:
                importers += (await index.importers(sorted(paths), budget)).items
            near = paths.union(each.path for each in importers)
            for name, found in (await _places(names[:_MAX_NAMES], documents)).items():
                apart = await _with_their_own(index, (altered | removed)[name], found, near, budget)
                with_their_own.setdefault(name, set()).update(apart)
                places.setdefault(name, []).extend(each for each in found if each.path not in apart)
        takers |= await _takers(index, own, budget)
        orphans |= await _orphans(files, index, own, budget)
    callers = {each.document for name in narrowed for each in places.get(name, ())}
    listed = await files.all()
    behind_output = await in_thread(lambda _: {each.path for each in callers if imports_built_output(each, listed)})
    edited = changes.edits.keys()
    return Touched(
        altered, removed, added, places, with_their_own, importers, orphans, takers, edited, narrowed, behind_output
    )


def _is_only_a_type(declaration: Declaration) -> bool:
    return declaration.sort is Sort.TYPE and "structural" in declaration.marks


async def _orphans(files: Files, index: Index, edits: Sequence[Edit], budget: Budget) -> set[str]:
    """An import of a package stays whole while that has another file."""
    gone = [each.old for each in edits if each.old and not each.new]
    if not gone:
        return set()
    links = (await index.importers([each.path for each in gone], budget)).items
    listed = await files.all()

    def among(_: object) -> set[str]:
        packages = {os.path.dirname(each.path) for each in gone if each.facts.package}
        rest = Resolver(files, (path for path in listed if os.path.dirname(path) in packages and os.path.exists(path)))
        lost = (each for each in links if each.fit is not Fit.DOUBTFUL)
        return {each.path for each in lost if not rest.may_mean(each.document, each.written.module)}

    return await in_thread(among)


async def _takers(index: Index, edits: Sequence[Edit], budget: Budget) -> set[str]:
    lost = await in_thread(lambda _: {each.path: names for each in edits if (names := _no_longer_imported(each))})
    links = (await index.importers(sorted(lost), budget)).items if lost else ()

    def takes_one(link: Link) -> bool:
        names, written = lost[link.target], link.written
        if _ALL in names or (written.names and link.taken is None):
            return _ALL in names or not names.isdisjoint(written.names)
        return any(place.receiver or written.takes_all for name in names for place in link.document.occurrences(name))

    return await in_thread(lambda _: {each.path for each in links if takes_one(each)})


def _no_longer_imported(edit: Edit) -> set[str]:
    def bound(document: Document) -> set[str]:
        imports, renamings = document.facts.imports, document.facts.renamings
        names = {name for each in imports for name in names_bound_by(each)} - {each.original for each in renamings}
        return names.union(each.given for each in renamings)

    def whole(document: Document) -> set[str]:
        return {each.module for each in document.facts.imports if each.takes_all}

    if not (edit.old and edit.new and edit.new.language.modules.needs_import):
        return set()
    return (bound(edit.old) - bound(edit.new)) | ({_ALL} if whole(edit.old) - whole(edit.new) else set())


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
