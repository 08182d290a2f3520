"""Code that picks a member of a class, or a name of a module, by a name that it computes."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Found
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.index.resolver import Link
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.unwritten.objects import variables_of, whereabouts_of


class Picking:
    def __init__(self, files: Files, index: Index, budget: Budget) -> None:
        self._files, self._index, self._budget = files, index, budget
        self._importers: dict[str, Found[Link]] = {}
        self._from_classes: dict[Declaration, Occurrence | None] = {}
        self._from_modules: dict[Document, Occurrence | None] = {}

    async def importers(self, path: str) -> Found[Link]:
        if path not in self._importers:
            self._importers[path] = await self._index.importers([path], self._budget)
        return self._importers[path]

    async def picker_of(self, own: Declaration, classes: Classes) -> Occurrence | None:
        """The class, the variable or the module from which it may be picked."""
        if own.owner:
            if own.owner not in self._from_classes:
                self._from_classes[own.owner] = await self._from_its_class(own.owner, classes)
            return self._from_classes[own.owner]
        home = self._files.document(own.path)
        may_be_held = home.language.blind_spots.untyped_receivers and home.language.modules.needs_import
        importers = classes.seen(await self.importers(home.path)) if may_be_held else []
        if home not in self._from_modules:
            self._from_modules[home] = await in_thread(lambda _: self._from_its_module(home, importers))
        return self._from_modules[home]

    async def _from_its_class(self, owner: Declaration, classes: Classes) -> Occurrence | None:
        """In its class, in a base or in an heir; or on a variable that holds one of its objects."""
        files, exposure = self._files, self._files.language_of(owner).exposure
        if not exposure.dispatch_in_class:
            return None
        names, kin, writers = await whereabouts_of(files, self._index, classes, owner)
        inside = (files.occurrence_of(each) for each in kin if exposure.picks_members(files.text_of(each)))
        if found := await in_thread(lambda _: next(inside, None)):
            return found
        return next(iter(await joined_in_thread(partial(_picked_from, names), writers)), None)

    def _from_its_module(self, home: Document, importers: Sequence[Link]) -> Occurrence | None:
        """By its own code, or by a file that holds the module itself as a value. It blocks."""
        if home.language.exposure.picks_names(home.text):
            return Occurrence(home, 0, 0)
        word = self._files.module_word(home.path)
        return next(filter(None, (_held_whole(each, word) for each in importers)), None)


def _picked_from(names: Collection[str], document: Document) -> Iterator[Occurrence]:
    exposure, receivers = document.language.exposure, document.language.names.own_receivers
    return (each for each in variables_of(names, document) if exposure.picks_from(document.text, each.span, receivers))


def _held_whole(link: Link, word: str) -> Occurrence | None:
    """A place where an importer uses the module as a value."""
    document, written = link.document, link.written
    names = [written.alias] if written.alias else []
    if not document.language.exposure.marks_exports and (link.taken is not None or not written.names):
        names += [word, *(given for original, given in document.facts.renamings if original == word)]
    elif written.takes_default and not written.default_name:
        return link.place
    for place in (place for name in names for place in document.occurrences(name) if place.after(1) != "."):
        role = place.role
        if not (role.text or role.imported or role.declaration or role.keyword):
            return place
    return None
