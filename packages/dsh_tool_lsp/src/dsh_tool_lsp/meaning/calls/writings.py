"""Where the names of some functions are written. To parse a file takes longest, so the text rules out what it can."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from dsh_lsp.kit.threads import joined_in_thread
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Sort
from dsh_tool_lsp.code.languages.words import name_spans
from dsh_tool_lsp.code.source.document import Document, Occurrence, by_document
from dsh_tool_lsp.meaning.calls.territory import Territory
from dsh_tool_lsp.meaning.inquiry import Inquiry

_FEW_NAMES = 6
_NEAR = 200
"""How much white space may part a name from the sign before it."""


class Writings:
    """The roles of the places that it gives are known."""

    def __init__(self, inquiry: Inquiry, language: Language, territory: Territory) -> None:
        self._inquiry, self._language, self._territory = inquiry, language, territory
        self._words: dict[Document, dict[str, list[int]]] = {}

    async def of(self, names: Collection[str]) -> list[Occurrence]:
        return await self._with_roles(await self._written(names, (), lambda _: True))

    async def that_may_run(self, callees: Collection[Declaration]) -> list[Occurrence]:
        constructors = {each.name for each in callees if each.is_constructor and each.containers}
        methods = {each.name for each in callees} - {each.name for each in callees if not self._needs_a_receiver(each)}
        homes = {each.path for each in callees}

        def may_run(place: Occurrence) -> bool:
            if place.name not in methods or place.path in homes or not place.document.is_all_code:
                return True
            return place.after(1) == "(" or place.before(_NEAR).rstrip().endswith((".", ">", ":"))

        places = await self._written(await self._names_of(callees), constructors, may_run)
        return await self._with_roles(_without_declarations(places))

    async def writers(self, words: Collection[str]) -> list[Document]:
        documents = (await self._inquiry.index.writers(words, self._language)).items
        wanted = (each for each in documents if not self._inquiry.selection.excludes(each.path))
        return [each for each in wanted if each.has_syntax and self._territory.has(each.path)]

    def _needs_a_receiver(self, callee: Declaration) -> bool:
        is_a_method = callee.is_member and callee.sort is Sort.FUNCTION and not callee.is_constructor
        is_of_a_class = bool(callee.containers) and not (callee.owner and not callee.owner.name)
        can_stand_bare = self._language.visibility.bare_members or "injected" in callee.marks
        return is_a_method and is_of_a_class and not can_stand_bare

    async def _written(
        self, names: Collection[str], beside: Collection[str], is_wanted: Callable[[Occurrence], bool]
    ) -> list[Occurrence]:
        """With the names that their files give them. Further names count `beside` those, in the same files."""
        inquiry, wanted = self._inquiry, {*names, *beside}
        found = await joined_in_thread(partial(self._places_in, wanted), await self.writers(names))
        places = by_document(filter(is_wanted, found))
        renamings = await inquiry.index.select(list(places), lambda each: each.facts.renamings, inquiry.budget)
        others = {given for original, given in renamings.items if original in names}
        if others := others - {*wanted, *self._language.names.no_names}:
            more = await joined_in_thread(partial(self._places_in, {*others, *beside}), await self.writers(others))
            for document, some in by_document(more).items():
                places[document] = sorted({*places.get(document, ()), *some}, key=lambda each: each.start)
        return await joined_in_thread(lambda each: self._territory.among(each, places[each]), places)

    def _places_in(self, names: Collection[str], document: Document) -> list[Occurrence]:
        """It blocks."""
        if len(names) <= _FEW_NAMES:
            places = [place for name in names for place in document.occurrences(name)]
        else:
            words = self._words_of(document)
            places = [document.written(name, at) for name in words.keys() & names for at in words[name]]
        return sorted(places, key=lambda each: each.start)

    async def _with_roles(self, places: list[Occurrence]) -> list[Occurrence]:
        await self._inquiry.index.roles(places, self._inquiry.budget)
        self._inquiry.budget.check()
        return places

    def _words_of(self, document: Document) -> dict[str, list[int]]:
        if document not in self._words:
            words = self._words[document] = {}
            for start, end in name_spans(document.text):
                words.setdefault(document.text[start:end], []).append(start)
        return self._words[document]

    async def _names_of(self, callees: Iterable[Declaration]) -> set[str]:
        """A constructor is called where its class or an heir is named, and a default export by any name."""
        inquiry, names = self._inquiry, set()
        for each in callees:
            if not (each.is_constructor and each.containers):
                names.add(each.name)
            else:
                heirs = await inquiry.index.heirs(each.containers[-1:], self._language, inquiry.budget)
                names.update(each.containers[-1:], (heir.name for heir in heirs.items))
            if not each.containers and self._is_a_default_export(each):
                importers = await inquiry.index.importers([each.path], inquiry.budget)
                names.update(importer.written.default_name for importer in importers.items)
        return names - {""}

    def _is_a_default_export(self, declaration: Declaration) -> bool:
        document = self._inquiry.files.document(declaration.path)
        return any(document.text.startswith(declaration.name, at) for at in document.facts.exported)


def _without_declarations(places: Sequence[Occurrence]) -> list[Occurrence]:
    """As far as facts that are at hand show them. A file that only declares a name is then not parsed again."""
    found = list[Occurrence]()
    for document, some in by_document(places).items():
        declarations = document.facts.declarations if document.has_facts else ()
        declared = {each.offset for each in declarations if each.name and each.sort in (Sort.FUNCTION, Sort.TYPE)}
        found += (each for each in some if each.start not in declared)
    return found
