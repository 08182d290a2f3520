"""The files that may use a file, by their imports and packages alone."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.threads import Checkpoint
from dsh_tool_lsp.code.index.resolver import Link
from dsh_tool_lsp.code.languages.values import Sort
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.project.files import Files
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.tests import is_test
from dsh_tool_lsp.jobs.tests.harness import is_a_test_file


class Users:
    """Among some documents of one family, which have their facts. It errs on the side of too many. It blocks."""

    def __init__(self, files: Files, documents: Sequence[Document], links: Iterable[Link], check: Checkpoint) -> None:
        self._files, self._documents = files, {each.path: each for each in documents}
        self._links: defaultdict[str, list[Link]] = defaultdict(list)
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        self._in_folder: defaultdict[str, list[Document]] = defaultdict(list)
        self._writers: defaultdict[str, list[Document]] = defaultdict(list)
        self._folders_of_named_tests = {os.path.dirname(each.path) for each in documents if self._is_named(each.path)}
        for link in links:
            if self._can_use(link.path, link.target):
                self._links[link.target].append(link)
        for document in documents:
            check()
            folder, name = os.path.split(document.path)
            self._by_name[name].append(document.path)
            if document.facts.package:
                self._in_folder[folder].append(document)
            for word in () if document.language.modules.needs_import else set(words_in(document.text)):
                self._writers[word].append(document)

    def is_beside_tests(self, path: str) -> bool:
        """Whether others in its folder bear the name of a file of tests, and it does not."""
        return os.path.dirname(path) in self._folders_of_named_tests and not self._is_named(path)

    def _is_named(self, path: str) -> bool:
        return self._files.language(path).testing.is_test_file(os.path.basename(path))

    def _can_use(self, user: str, path: str) -> bool:
        return not self._is_apart(path) or self._is_apart(user)

    def _is_apart(self, path: str) -> bool:
        testing = self._files.language(path).testing
        return bool(testing.apart) and testing.is_apart("/".join(self._files.premises.parts_of(path)))

    def importing(self, path: str) -> list[Link]:
        """It, or a file that declares what it defines. It may be gone."""
        names = self._files.language(path).modules.interfaces_of(path)
        targets = dict.fromkeys([path, *(each for name in names for each in self._by_name.get(name, ()))])
        return [link for target in targets for link in self._links.get(target, ())]

    def without_an_import(self, path: str) -> Iterator[Document]:
        """Its package; those that write one of its names, where that is enough; and all that get it as a mock."""
        folder, language = os.path.dirname(path), self._files.language(path)
        yield from self._in_folder.get(folder, ())
        if not language.modules.needs_import:
            for word in self._words_for(path):
                yield from (each for each in self._writers.get(word, ()) if self._can_use(each.path, path))
        if asking := language.testing.asking_for(path, self._files.premises):
            yield from (each for each in self._documents.values() if asking(each.text))

    def _words_for(self, path: str) -> list[str]:
        """Those by which other files may use it. Of a file of tests they can use only what is no test."""
        document, word = self._documents.get(path), self._files.module_word(path)
        if document is None:
            return [word]
        own = [each for each in document.facts.declarations if not each.containers]
        name = relative(path, self._files.workspace)
        helpers = [each for each in own if each.sort is Sort.TYPE or not is_test(each, document, name)]
        if len(helpers) < len(own) and is_a_test_file(self._files, path):
            return [each.name for each in helpers if each.scope is None]
        return [word, *(each.name for each in own)]

    def all_of(self, path: str) -> Iterator[Document]:
        importers = (each.document for each in self.importing(path))
        return (each for each in chain(importers, self.without_an_import(path)) if each.path != path)
