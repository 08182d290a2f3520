"""The files that may use a file, by their imports and packages alone. All of it blocks."""

import os
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from dsh_lsp.kit.threads import Checkpoint
from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.record import Language, module_word, stem_of
from dsh_tool_lsp.code.source.document import Document

_WORD = re.compile(r"\w+")


class Users:
    """Among some documents of one family, which have their facts. It errs on the side of too many."""

    def __init__(self, documents: Sequence[Document], check: Checkpoint) -> None:
        self._documents = {each.path: each for each in documents}
        self._by_key: defaultdict[Hashable, list[Document]] = defaultdict(list)
        for document in documents:
            check()
            modules = document.language.modules
            keys: set[Hashable] = {
                key for each in document.facts.imports for key in modules.keys_of_import(document.path, each)
            }
            if not modules.keys_of_file(document.path) and not document.facts.imports:
                keys.update(_WORD.findall(document.text))
            if document.facts.package:
                keys.add(("in", os.path.dirname(document.path)))
            for key in keys:
                self._by_key[key].append(document)

    def of(self, path: str, language: Language) -> Iterator[Document]:
        """The file may be gone."""
        folder, file = os.path.split(path)
        keys: list[Hashable] = [*language.modules.keys_of_file(path), ("in", folder)]
        if len(keys) == 1:
            own = self._documents[path].facts.declarations if path in self._documents else ()
            keys += [module_word(path), *(each.name for each in own if each.name and not each.containers)]
        keys += language.modules.keys_of_its_interface(stem_of(path))
        for key in keys:
            yield from self._by_key.get(key, ())
        if file in language.testing.shared_files:
            yield from (each for each in self._documents.values() if is_inside(each.path, folder))
