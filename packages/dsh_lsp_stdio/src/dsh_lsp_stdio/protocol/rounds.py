"""One check of many files, as far as it has come."""

from collections.abc import Collection
from typing import Any

from dsh_lsp.model.checking import Check
from dsh_lsp_stdio.protocol.exchange import Exchange


class Round:
    """What an engine's own check of the project leaves `waiting` is opened and checked one by one."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        self.request: Check = exchange.request
        self.waiting = dict.fromkeys(self.request.paths)
        self.reported: dict[str, list[Any]] = {}
        """By file, in LSP's shape."""
        self.outside_build: set[str] = set()
        self.unaffected: set[str] = set()
        self.linted: set[str] = set()
        self.inactive: dict[str, list[range]] = {}
        self.stops_at_errors = False

    def report(self, path: str, items: list[Any]) -> None:
        del self.waiting[path]
        self.reported[path] = items

    def leave_out(self, path: str, *, even_if_pointed: bool = False) -> None:
        """It is outside the build. If the call points at it, it is opened all the same, where that helps."""
        if even_if_pointed or path not in self.request.pointed:
            del self.waiting[path]
            self.outside_build.add(path)

    def pass_over_all_but(self, affected: Collection[str]) -> None:
        self.unaffected = {path for path in self.waiting if path not in affected}
        self.waiting = {path: None for path in self.waiting if path in affected}
