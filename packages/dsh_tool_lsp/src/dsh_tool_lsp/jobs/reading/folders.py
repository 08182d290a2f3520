"""A folder at a glance: how many files use each declaration, and which of its parts import which.

It goes by imports and the names that are written, and asks no server.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from dsh_lsp.kit.threads import Checkpoint
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.index.resolver import Fit, Link
from dsh_tool_lsp.code.languages.values import Declaration, Import, Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.declarations import is_prominent
from dsh_tool_lsp.code.source.document import Document


class Overview:
    """It blocks. The documents have their facts, and `links` are the imports that may mean one of the folder's own."""

    def __init__(self, files: Files, folder: str, own: Sequence[Document], links: Iterable[Link]) -> None:
        self._files, self._folder = files, folder
        self.users: dict[Declaration, set[str]] = {}
        self.imports: Counter[tuple[str, str]] = Counter()
        """For two parts: how many files of the first import the second."""
        self._own = {each.path: each for each in own}
        self._declared: dict[Document, dict[str, Declaration]] = {}
        self._neighbours: defaultdict[object, list[Document]] = defaultdict(list)
        self._by_word: defaultdict[str, list[Document]] = defaultdict(list)
        """Those that can be used with no import."""
        self._links: defaultdict[Document, dict[Import, list[Link]]] = defaultdict(dict)
        self._offers: dict[Document, dict[str, Declaration]] = {}
        for document in own:
            self._add(document)
        for link in links:
            if link.fit is not Fit.DOUBTFUL:
                self._links[link.document].setdefault(link.written, []).append(link)

    def _add(self, document: Document) -> None:
        declared = self._declared[document] = {}
        for each in document.facts.declarations:
            if each.name not in declared and _is_at_the_top(each, document):
                declared[each.name], self.users[each] = each, set()
        if document.facts.package:
            self._neighbours[_package_of(document)].append(document)
        if not document.language.modules.needs_import:
            self._by_word[(*document.facts.package[-1:], self._files.module_word(document.path))[0]].append(document)

    def count(self, documents: Sequence[Document], check: Checkpoint) -> None:
        for document in documents:
            check()
            modules = self._modules_of(document)
            used = dict(self._uses_in(document, modules))
            for declaration in used:
                if declaration.path != document.path:
                    self.users[declaration].add(document.path)
            if is_inside(document.path, self._folder):
                paths = {each.path for _, each in modules}
                paths.update(each.path for each, is_imported in used.items() if not is_imported)
                part = self._part_of(document.path)
                self.imports.update((part, other) for other in set(map(self._part_of, paths)) - {part})

    def _modules_of(self, document: Document) -> list[tuple[Import, Document]]:
        """`from shop import cart` counts only for the module `cart`, if there is one."""
        found = []
        for written, links in self._links[document].items():
            inner = [each for each in links if each.taken is not None]
            takes_only_modules = 0 < len(written.names) == len({each.taken for each in inner})
            found += [(written, self._own[each.target]) for each in (inner if takes_only_modules else links)]
        return found

    def _uses_in(
        self, document: Document, modules: Sequence[tuple[Import, Document]]
    ) -> Iterator[tuple[Declaration, bool]]:
        """Each with whether an import of a module leads to it."""
        words = cache(lambda: set(words_in(document.text)))
        for written, module in modules:
            offers, word = self._offers_of(module), self._files.module_word(module.path)
            names: Collection[str] = written.names
            if written.takes_all:
                names = words()
            elif not names or (word in names and word not in offers):
                names = _members_written(document, written, {word, *module.facts.package[-1:]})
            yield from ((offers[name], True) for name in offers.keys() & names)
            if written.default_name:
                default = {name.name for at in module.facts.exported if (name := module.name_at(at))}
                yield from ((offers[name], True) for name in offers.keys() & default)
        others = self._neighbours.get(_package_of(document), []) if document.facts.package else []
        if self._by_word and not document.language.modules.needs_import:
            others = others + [each for word in self._by_word.keys() & words() for each in self._by_word[word]]
        for other in (each for each in others if each.language.family == document.language.family):
            yield from ((self._declared[other][name], False) for name in self._declared[other].keys() & words())

    def _offers_of(self, module: Document) -> dict[str, Declaration]:
        """Its own declarations, and those that it takes from others in the folder."""
        if module not in self._offers:
            offers = self._offers[module] = dict(self._declared[module])
            for written, other in self._modules_of(module):
                theirs = self._offers_of(other)
                taken = theirs.keys() & (theirs if written.takes_all else written.names)
                offers |= {name: theirs[name] for name in taken - offers.keys()}
        return self._offers[module]

    def _part_of(self, path: str) -> str:
        part, separator, _ = path[len(self._folder) :].lstrip(os.sep).partition(os.sep)
        return part + "/" * bool(separator)


def _is_at_the_top(declaration: Declaration, document: Document) -> bool:
    """Where there are no classes, a module is a table, and its functions are that table's members."""
    is_of_a_class = declaration.is_member and not document.language.inheritance.classes_are_annotated
    is_inner = is_of_a_class or declaration.scope or declaration.sort is Sort.NAMESPACE
    is_special = declaration.name.startswith("__") and declaration.name.endswith("__")
    return not is_inner and is_prominent(declaration) and not is_special


def _package_of(document: Document) -> object:
    return document.language.names.home(document.path, document.facts.package, Sort.TYPE, frozenset())


def _members_written(document: Document, written: Import, words: set[str]) -> set[str]:
    """The names that follow one of a module's own words, or the one that the import gives it."""
    receivers = {*words, written.default_name, written.alias}
    receivers.update(given for original, given in document.facts.renamings if original in words)
    places = (place for each in receivers - {""} for place in document.occurrences(each) if place.after(1) == ".")
    return {name.name for each in places if (name := document.name_at(each.end + 1))}
