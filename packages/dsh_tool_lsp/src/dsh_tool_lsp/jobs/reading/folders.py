"""A folder at a glance: how many files use each declaration, and which of its parts import which.

It goes by imports and the names that are written, and asks no server.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from dsh_lsp.kit.threads import Checkpoint
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.record import module_word
from dsh_tool_lsp.code.languages.values import Declaration, Import, Sort
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.meaning.symbols.outline import is_prominent

_WORD = re.compile(r"\w+")
_LONGEST_LINE = 200
_ALIAS = re.compile(r'\bas\s+(\w+)|(\w+)\s+"')


class Overview:
    """It blocks. The documents have their facts."""

    def __init__(self, folder: str, own: Sequence[Document]) -> None:
        self._folder = folder
        self.users: dict[Declaration, set[str]] = {}
        self.imports: Counter[tuple[str, str]] = Counter()
        """For two parts: how many files of the first import the second."""
        self._declared: dict[Document, dict[str, Declaration]] = {}
        self._by_key: defaultdict[tuple[str, str], list[Document]] = defaultdict(list)
        self._neighbours: defaultdict[object, list[Document]] = defaultdict(list)
        self._unkeyed: defaultdict[str, list[Document]] = defaultdict(list)
        self._known: dict[tuple[str, str, str], list[Document]] = {}
        self._modules: dict[object, list[Document]] = {}
        self._offers: dict[Document, dict[str, Declaration]] = {}
        for document in own:
            self._add(document)

    def _add(self, document: Document) -> None:
        declared = self._declared[document] = {}
        for each in document.facts.declarations:
            if each.name not in declared and _is_at_the_top(each, document):
                declared[each.name], self.users[each] = each, set()
        keys = document.language.modules.keys_of_file(document.path)
        for key in keys:
            self._by_key[document.language.family, key].append(document)
        if document.facts.package:
            self._neighbours[_package_of(document)].append(document)
        if not keys:
            self._unkeyed[(*document.facts.package[-1:], module_word(document.path))[0]].append(document)

    def count(self, documents: Sequence[Document], check: Checkpoint) -> None:
        for document in documents:
            check()
            modules = {written: self._meant(document, written) for written in document.facts.imports}
            used = dict(self._uses_in(document, modules))
            for declaration in used:
                if declaration.path != document.path:
                    self.users[declaration].add(document.path)
            if is_inside(document.path, self._folder):
                paths = {each.path for some in modules.values() for each in some}
                paths.update(each.path for each, is_imported in used.items() if not is_imported)
                part = self._part_of(document.path)
                self.imports.update((part, other) for other in set(map(self._part_of, paths)) - {part})

    def _uses_in(self, document: Document, modules: dict[Import, list[Document]]) -> Iterator[tuple[Declaration, bool]]:
        """Each with whether an import of a module leads to it."""
        words = cache(lambda: set(_WORD.findall(document.text)))
        for written, some in modules.items():
            for module in some:
                offers = self._offers_of(module)
                names: Collection[str] = written.names
                if not names and not _is_qualified(document, written):
                    names = words()
                elif not names or (module_word(module.path) in names and module_word(module.path) not in offers):
                    names = _members_written(document, written, module)
                yield from ((offers[name], True) for name in offers.keys() & names)
                if written.default_name:
                    default = {name.name for at in module.facts.exported if (name := module.name_at(at))}
                    yield from ((offers[name], True) for name in offers.keys() & default)
        others = self._neighbours.get(_package_of(document), []) if document.facts.package else []
        if self._unkeyed and not document.language.modules.keys_of_file(document.path):
            others = others + [each for word in self._unkeyed.keys() & words() for each in self._unkeyed[word]]
        for other in (each for each in others if each.language.family == document.language.family):
            yield from ((self._declared[other][name], False) for name in self._declared[other].keys() & words())

    def _meant(self, document: Document, written: Import) -> list[Document]:
        folder = os.path.dirname(document.path) if written.module.startswith(".") else ""
        spelling = document.language.family, folder, written.module, written.names
        if spelling not in self._modules:
            self._modules[spelling] = self._resolved(document, written)
        return self._modules[spelling]

    def _resolved(self, document: Document, written: Import) -> list[Document]:
        """`from shop import cart` means only the module `cart`, if there is one."""
        keys = set(document.language.modules.keys_of_import(document.path, written))
        own_keys = set(document.language.modules.keys_of_import(document.path, written._replace(names=())))
        inner = self._with_keys(document, written, keys - own_keys)
        return inner if 0 < len(written.names) <= len(inner) else inner + self._with_keys(document, written, own_keys)

    def _with_keys(self, document: Document, written: Import, keys: set[str]) -> list[Document]:
        found = []
        for key in sorted(keys):
            meaning = document.language.family, key, written.module
            if meaning not in self._known:
                some = self._by_key.get((document.language.family, key), [])
                if not os.path.isabs(key):
                    some = [each for each in some if each.language.modules.may_be_named(key, each.path, written)]
                self._known[meaning] = some
            found += self._known[meaning]
        return found

    def _offers_of(self, module: Document) -> dict[str, Declaration]:
        """Its own declarations, and those that it takes from others in the folder."""
        if module not in self._offers:
            offers = self._offers[module] = dict(self._declared[module])
            for written in module.facts.imports:
                for other in self._meant(module, written):
                    theirs = self._offers_of(other)
                    if written.names or not _is_qualified(module, written):
                        taken = theirs.keys() & (written.names or theirs)
                        offers |= {name: theirs[name] for name in taken - offers.keys()}
        return self._offers[module]

    def _part_of(self, path: str) -> str:
        part, separator, _ = path[len(self._folder) :].lstrip(os.sep).partition(os.sep)
        return part + "/" * bool(separator)


def _is_at_the_top(declaration: Declaration, document: Document) -> bool:
    """Where there are no classes, a module is a table, and its functions are that table's members."""
    is_of_a_class = declaration.is_member and not document.language.inheritance.classes_are_annotated
    is_inner = is_of_a_class or declaration.scope or declaration.sort is Sort.NAMESPACE
    return not is_inner and is_prominent(declaration) and not re.fullmatch(r"__\w+__", declaration.name)


def _package_of(document: Document) -> object:
    return document.language.names.home(document.path, document.facts.package, Sort.TYPE, frozenset())


def _is_qualified(document: Document, written: Import) -> bool:
    """Whether the module's names are written after its own. They are not after an `#include`, or a bare `*`."""
    return not re.search(r"#\s*include|\*(?!\s*as\b)|[}]\s*=|\bimport\(", _line_of(document, written))


def _line_of(document: Document, written: Import) -> str:
    start = document.text.rfind("\n", 0, written.offset) + 1
    return document.text[start : written.offset + _LONGEST_LINE].partition("\n")[0]


def _members_written(document: Document, written: Import, module: Document) -> set[str]:
    """The names that follow the module's, or the one that the import gives it."""
    word = module_word(module.path)
    receivers = {word, written.default_name, *module.facts.package[-1:]}
    receivers.update(given for original, given in document.facts.renamings if original == word)
    receivers.update(map("".join, _ALIAS.findall(_line_of(document, written))))
    return {name for each in receivers - {""} for name in re.findall(rf"{re.escape(each)}\.(\w+)", document.text)}
