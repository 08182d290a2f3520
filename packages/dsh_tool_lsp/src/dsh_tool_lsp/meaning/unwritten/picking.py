"""Code that picks a member of a class, or a name of a module, by a name that it computes."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from dsh_lsp.kit.threads import in_thread, joined_in_thread
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.asking.gaps import Found
from dsh_tool_lsp.code.index.index import Index
from dsh_tool_lsp.code.index.resolver import Fit, Link
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.destinations import Passing, destinations_of
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.meaning.kinship.classes import Classes
from dsh_tool_lsp.meaning.unwritten.objects import variables_of, whereabouts_of

_NEAR = 200
"""How much white space may part a name from the sign beside it."""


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
        if own.scope:
            offsets = home.language.exposure.picking_locals(home.text, own.scope)
            return await in_thread(lambda _: _first_in_code(home, offsets))
        exposure = home.language.exposure
        if exposure.marks_exports and own.kind in ("type", "interface"):  # the running program has no such name
            return None
        if exposure.marks_exports and exposure.is_private(await in_thread(lambda _: self._files.sight_of(own))):
            return await in_thread(lambda _: self._from_its_module(home, ()))
        offering = [home]
        for module in offering:
            if picker := await self._from_a_module(module, classes):
                return picker
            links = classes.seen(await self.importers(module.path)) if _may_be_held(module) else []
            passing_on = await joined_in_thread(partial(self._passing_on, own.name), links)
            offering += (each for each in dict.fromkeys(passing_on) if each not in offering)
        return None

    async def _from_a_module(self, module: Document, classes: Classes) -> Occurrence | None:
        if module not in self._from_modules:
            importers = classes.seen(await self.importers(module.path)) if _may_be_held(module) else []
            picker = await in_thread(lambda _: self._from_its_module(module, importers))
            self._from_modules[module] = picker or await self._under_an_exported_name(importers, classes)
        return self._from_modules[module]

    async def _under_an_exported_name(self, importers: Sequence[Link], classes: Classes) -> Occurrence | None:
        """After `export * as checks from "./checks"`, the files that import `checks` hold the module."""
        for link in (
            each for each in importers if each.written.alias and each.document.language.exposure.marks_exports
        ):
            name, further = link.written.alias, classes.seen(await self.importers(link.path))
            takers = (
                (each.document, name if name in each.written.names else each.written.default_name) for each in further
            )
            if held := await joined_in_thread(lambda each: _as_a_value(*each), [each for each in takers if each[1]]):
                return held[0]
        return None

    def _passing_on(self, name: str, link: Link) -> list[Document]:
        """The importer, if it offers a name of the module as its own: `export * from "./checks"`. It blocks."""
        document, written = link.document, link.written
        taken = [at for each, at in zip(written.names, written.name_offsets, strict=True) if each == name]
        is_a_package = Path(document.path).stem in document.language.modules.package_files
        is_offered = any(is_a_package or document.written(name, at).role.in_exports for at in taken)
        return [document] if link.fit is not Fit.DOUBTFUL and (written.takes_all or is_offered) else []

    async def _from_its_class(self, owner: Declaration, classes: Classes) -> Occurrence | None:
        """In its class, in a base or in an heir; or on a variable that holds one of its objects."""
        files, exposure = self._files, self._files.language_of(owner).exposure
        if not exposure.dispatch_in_class:
            return None
        names, kin, writers = await whereabouts_of(files, self._index, classes, owner)
        homes = ((files.document(each.path), each.extent) for each in kin)
        inside = (_first_in_code(home, exposure.picking_members(home.text, extent)) for home, extent in homes)
        if found := await in_thread(lambda _: next(filter(None, inside), None)):
            return found
        return next(iter(await joined_in_thread(partial(_picked_from, names), writers)), None)

    def _from_its_module(self, home: Document, importers: Sequence[Link]) -> Occurrence | None:
        """By its own code, or by a file that holds the module itself as a value. It blocks."""
        if own_code := _first_in_code(home, home.language.exposure.picking_names(home.text)):
            return own_code
        word = self._files.module_word(home.path)
        return next(filter(None, (_held_whole(each, word) for each in importers)), None)


def _first_in_code(document: Document, offsets: Sequence[int]) -> Occurrence | None:
    """A glance may have hit a comment, or the declaration of a function that is named like a picking one."""
    for offset in offsets:
        place = document.name_at(offset) or Occurrence(document, offset, offset + 1)
        role = place.role
        is_declared = role.declaration and role.declaration.sort is Sort.FUNCTION
        if (not role.text or role.embedded) and not is_declared:
            return place
    return None


def _may_be_held(module: Document) -> bool:
    return module.language.blind_spots.untyped_receivers and module.language.modules.needs_import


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
    return next((place for name in names for place in _as_a_value(document, name)), None)


def _as_a_value(document: Document, name: str) -> Iterator[Occurrence]:
    """Where a file does more with a module than to name a member of it, or to export it."""
    for place in (each for each in document.occurrences(name) if not each.after(_NEAR).lstrip().startswith(".")):
        role = place.role
        is_exported = role.in_exports or place.start in document.facts.exported
        is_no_value = role.text or role.imported or role.declaration or role.keyword or role.as_type
        is_another = place.local_declaration() or (role.member and not _is_imported(document, place.receiver))
        is_a_statement = place.after(1) == ";" and place.before(_NEAR).rstrip().endswith(("{", ";"))
        if not (is_exported or is_no_value or is_another or is_a_statement or _is_only_looked_at(place)):
            yield place


def _is_imported(document: Document, package: str) -> bool:
    return any(
        package in (each.alias, *each.names, *words_in(each.module)) for each in document.facts.imports if package
    )


def _is_only_looked_at(module: Occurrence) -> bool:
    """As in `monkeypatch.setattr(mail, "send", fake)`, which names the one member that it needs."""
    exposure, following = module.document.language.exposure, module.after(4).lstrip(", ")[:1]
    calls = (
        each
        for each in destinations_of(module)
        if each.way is Passing.ARGUMENT and exposure.is_plain_taker(each.name.name)
    )
    return following in ("'", '"') and any(calls)
