"""The documents that were read last, kept while their files are unchanged."""

import sys
import threading
from typing import NamedTuple

from dsh_lsp.internal.texts import Searchable
from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.source.document import Document
from dsh_tool_lsp.source.trees import Trees

_KEPT_BYTES = 80 << 20
_OVERHEAD_BYTES = 2000


class _Kept(NamedTuple):
    document: Document
    version: object


def _size(document: Document) -> int:
    return sys.getsizeof(document.text) + _OVERHEAD_BYTES


class Store:
    """A version is anything that changes when the file does. Without one, the texts are compared."""

    def __init__(self) -> None:
        self.trees = Trees()
        self._kept: dict[str, _Kept] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    def at_version(self, path: str, version: object) -> Document | None:
        kept = self._kept.get(path)
        return kept.document if kept and version is not None and kept.version == version else None

    def of_text(self, path: str, read: Searchable, language: Language, version: object = None) -> Document:
        with self._lock:
            kept = self._kept.pop(path, None)
            if kept:
                self._bytes -= _size(kept.document)
            if kept and kept.document.text == read.text and kept.document.language is language:
                kept = _Kept(kept.document, kept.version if version is None else version)
            else:
                kept = _Kept(Document(path, read.text, language, self.trees, utf8=read.utf8), version)
            self._kept[path] = kept
            self._bytes += _size(kept.document)
            while self._bytes > _KEPT_BYTES:
                self._bytes -= _size(self._kept.pop(next(iter(self._kept))).document)
        return kept.document
