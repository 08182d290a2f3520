"""The diagnostics that a server pushes, for the documents that somebody listens to."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from dsh_lsp.kit.uris import path_of


class Push(NamedTuple):
    version: int | None
    items: list[Any]


class Published:
    def __init__(self) -> None:
        self.names_versions = False
        self.keeps = False
        self.standing: dict[str, list[Any]] = {}
        """With `keeps`: the last push for each file, unless it was empty."""
        self.heard: set[str] = set()
        """With `keeps`: the files for which anything was pushed."""
        self._listeners: list[tuple[str, list[Push]]] = []

    @contextmanager
    def of(self, path: str) -> Iterator[list[Push]]:
        """Yield a list that grows with each push for a file."""
        listener: tuple[str, list[Push]] = path, []
        self._listeners.append(listener)
        try:
            yield listener[1]
        finally:
            self._listeners = [other for other in self._listeners if other is not listener]

    def receive(self, params: Any) -> None:
        self.names_versions |= params.get("version") is not None
        if self.keeps and (about := path_of(params["uri"])):
            self.heard.add(about)
            self.standing[about] = list(params["diagnostics"])
            if not self.standing[about]:
                del self.standing[about]
        for path, pushes in self._listeners:
            if path == path_of(params["uri"]):
                pushes.append(Push(params.get("version"), list(params["diagnostics"])))
