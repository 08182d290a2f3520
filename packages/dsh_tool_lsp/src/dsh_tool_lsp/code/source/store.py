"""The documents that were read, kept while their files are unchanged and there is room."""

import random
import threading
from collections.abc import Iterable
from typing import NamedTuple

from dsh_lsp.internal.texts import Searchable
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.trees import Trees

KEPT_BYTES = 112 << 20


class _Kept(NamedTuple):
    document: Document
    version: object


class Store:
    """A version is anything that changes when the file does. Without one, the texts are compared."""

    def __init__(self, limit: int = KEPT_BYTES) -> None:
        self.trees = Trees()
        self._limit = limit
        self._kept: dict[str, _Kept] = {}
        self._sizes: dict[str, int] = {}
        self._bytes = 0
        self._chance = random.Random(0)
        self._lock = threading.Lock()

    def at_version(self, path: str, version: object) -> Document | None:
        kept = self._kept.get(path)
        return kept.document if kept and version is not None and kept.version == version else None

    def of_text(self, path: str, read: Searchable, language: Language, version: object = None) -> Document:
        with self._lock:
            kept = self._kept.get(path)
            if kept and kept.document.text == read.text and kept.document.language is language:
                kept = _Kept(kept.document, kept.version if version is None else version)
            else:
                kept = _Kept(Document(path, read.text, language, self.trees, utf8=read.utf8), version)
            self._kept[path] = kept
        return kept.document

    def settle(self, used: Iterable[Document]) -> None:
        """After a call: charge for what its documents hold now, and make room.

        Those that go are chosen by chance. If the oldest went, a search of slightly more than fits would find none.
        """
        with self._lock:
            for document in used:
                if document.path in self._kept:
                    size = document.size
                    self._bytes += size - self._sizes.get(document.path, 0)
                    self._sizes[document.path] = size
            if self._bytes <= self._limit:
                return
            for path in self._chance.sample(list(self._kept), len(self._kept)):
                del self._kept[path]
                self._bytes -= self._sizes.pop(path, 0)
                if self._bytes <= self._limit:
                    break
