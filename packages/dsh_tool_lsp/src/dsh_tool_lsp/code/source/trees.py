"""The trees of the files that were parsed last."""

import threading
from collections.abc import Callable

from dsh_tool_lsp.code.source.tree import ParseTree

_KEPT_CHARACTERS = 1 << 20  # a tree takes some thirty times its text
_LARGE_CHARACTERS = _KEPT_CHARACTERS // 4


class Trees:
    """The latest large file has a place of its own, so that it does not push out all the others."""

    def __init__(self) -> None:
        self._small: dict[object, ParseTree] = {}
        self._large: dict[object, ParseTree] = {}
        self._characters = 0
        self._lock = threading.Lock()

    def has(self, key: object) -> bool:
        """Whether a small file's tree is at hand."""
        return key in self._small

    def of(self, key: object, parse: Callable[[], ParseTree]) -> ParseTree:
        tree = self._small.get(key) or self._large.get(key) or parse()
        with self._lock:
            if len(tree.text) > _LARGE_CHARACTERS:
                self._large = {key: tree}
                return tree
            if not self._small.pop(key, None):
                self._characters += len(tree.text)
            self._small[key] = tree
            while self._characters > _KEPT_CHARACTERS:
                self._characters -= len(self._small.pop(next(iter(self._small))).text)
        return tree
