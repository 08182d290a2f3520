"""The one answer to "which file does an import mean". A language only spells both sides as keys. All of it blocks."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import Enum, auto
from glob import escape, glob
from pathlib import Path
from typing import NamedTuple

from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Import
from dsh_tool_lsp.code.languages.words import longest_word, words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document, Occurrence


class Fit(Enum):
    SURE = auto()
    """The import gives the file's path."""
    LIKELY = auto()
    """It gives the file's name, which a search path leads to."""
    DOUBTFUL = auto()
    """It gives a name that a library or another file is likelier to bear. A server can tell."""


class Link(NamedTuple):
    """An import, and one file that it may mean."""

    document: Document
    written: Import
    target: str
    fit: Fit
    taken: int | None = None
    """If the file is one of the names that are taken, as in `from shop import cart`: the index of that."""

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def given(self) -> Occurrence:
        """The name that it gives to the default export."""
        return self.document.written(self.written.default_name, self.written.default_offset)

    @property
    def place(self) -> Occurrence:
        """Where it names the file, and a server can be asked about it."""
        document, (module, offset, names, name_offsets, *_) = self.document, self.written
        if self.taken is not None:
            return document.written(names[self.taken], name_offsets[self.taken])
        for part in reversed(Path(self.target).parts[-2:]):
            word = longest_word(part.partition(".")[0])
            if word in words_in(module):
                return document.written(word, offset + module.rindex(word))
        last = module.rstrip("/").rpartition("/")[2]
        return document.written(last, offset + module.rindex(last))


class Resolver:
    """Among some files, which need not exist. With `language`, they are data that its code may import."""

    def __init__(self, files: Files, paths: Iterable[str], language: Language | None = None) -> None:
        self._files = files
        self._by_key: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self._fits: dict[tuple[str, str, tuple[str, ...]], dict[str, tuple[str, Fit]]] = {}
        self.words: set[str] = set()
        """An import of one of the files writes one of these, unless it lies in one of the `folders`."""
        self.folders: set[str] = set()
        """Those that one of the files stands for, which `..` can name."""
        for path in paths:
            self._add(path, language or files.language(path))

    def _add(self, path: str, language: Language) -> None:
        word = longest_word(language.modules.word_of(path, self._files.premises))
        for key in dict.fromkeys(language.modules.keys_of_file(path, self._files.premises)):
            self._by_key[language.family, key].append(path)
            last = os.path.basename(key)
            self.words.add(word if word in words_in(last) else longest_word(last))
            if key == os.path.dirname(path):
                self.folders.add(key)

    def links_of(self, document: Document) -> Iterator[Link]:
        """Of all its imports."""
        modules = document.language.modules
        for written in document.facts.imports:
            meant = [(None, modules.keys_of_import(document.path, written.module))]
            taken = (modules.keys_of_taken(document.path, written.module, name) for name in written.names)
            for index, keys in (*meant, *enumerate(taken)):
                for target, (key, fit) in self._files_with(keys, written.module, document.language).items():
                    comes_first = fit is Fit.DOUBTFUL and self._may_come_first(key, target, document)
                    yield Link(document, written, target, Fit.LIKELY if comes_first else fit, index)

    def _may_come_first(self, key: str, target: str, importer: Document) -> bool:
        modules = importer.language.modules
        return modules.may_come_first(key, target, importer.path, importer.text, self._files.premises)

    def may_mean(self, document: Document, module: str, name: str = "") -> bool:
        """Whether a document would get one of the files, if it imported a module, or took the `name` from that."""
        modules, path = document.language.modules, document.path
        keys = modules.keys_of_taken(path, module, name) if name else modules.keys_of_import(path, module)
        return bool(self._files_with(keys, module, document.language))

    def _files_with(self, keys: Collection[str], module: str, language: Language) -> dict[str, tuple[str, Fit]]:
        """Each with the key that it shares. One that is doubtful gives way to any that is not."""
        known = tuple(key for key in keys if (language.family, key) in self._by_key)
        if not known:
            return {}
        spelling = language.family, module, known
        if spelling not in self._fits:
            paths = ((key, path) for key in known for path in self._by_key[language.family, key])
            fits = {path: (key, self._fit(key, path, module, language)) for key, path in paths}
            self._fits[spelling] = {path: each for path, each in fits.items() if Fit.DOUBTFUL not in each} or fits
        return self._fits[spelling]

    def _fit(self, key: str, path: str, module: str, language: Language) -> Fit:
        if os.path.isabs(key):
            return Fit.SURE
        return Fit.LIKELY if language.modules.is_likely(key, path, module, self._files.premises) else Fit.DOUBTFUL


def links_on_disk(files: Files, document: Document) -> list[Link]:
    """For a library's file, whose neighbours no listing has: those of its imports that give a path."""
    modules, kind = document.language.modules, "".join(Path(document.path).suffixes)
    keys = {key for each in document.facts.imports for key in modules.keys_of_import(document.path, each.module)}
    patterns = (escape(key) + below + kind for key in filter(os.path.isabs, keys) for below in ("", f"{os.sep}*"))
    near = sorted({path for pattern in patterns for path in glob(pattern)})
    return [each for each in Resolver(files, near).links_of(document) if each.fit is Fit.SURE]
