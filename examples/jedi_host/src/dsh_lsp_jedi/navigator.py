"""A query, answered by Jedi. Jedi counts lines from 1 and columns in code points."""

import os
import tempfile
import threading
import time
from pathlib import Path

import jedi
from jedi.api.classes import Name
from parso.cache import parser_cache
from parso.utils import split_lines

from dsh_lsp import Hover, HoverPart, Location, Locations, Operation, Position, Query, Range

# Jedi keeps its settings and caches in module globals, which every mount of this process shares.
_JEDI = threading.Lock()


class Navigator:
    def __init__(self) -> None:
        self.closing = False

    def answer(self, query: Query) -> Locations | Hover:
        source = query.source
        texts = _python_files(source.workspace) | {source.path: source.text}
        with _JEDI, tempfile.TemporaryDirectory() as cache:
            _forget(texts, cache)
            lines = split_lines(source.text)
            if query.position.line >= len(lines):
                return Hover() if query.operation is Operation.HOVER else Locations()
            before = lines[query.position.line].encode("utf-16-le")[: 2 * query.position.character]
            at = query.position.line + 1, len(before.decode("utf-16-le", "ignore"))
            targets = _script(query, source.path, source.text).goto(*at, follow_imports=True)
            if query.operation is Operation.HOVER:
                return Hover([HoverPart(name.docstring() or name.description, "text") for name in targets])
            if query.operation is Operation.DEFINITION:
                return Locations([_location(name) for name in targets if name.module_path])
            return self._references(query, texts, targets)

    def _references(self, query: Query, texts: dict[Path, str], targets: list[Name]) -> Locations:
        """Jedi's own search stops after 30 files, and does not say so."""
        found = [name for name in targets if name.module_path]
        wanted, words = {_identity(name) for name in targets}, {name.name for name in targets}
        for path, text in texts.items():
            if self.closing or time.monotonic() > query.deadline:
                return Locations(list(map(_location, found)), warnings=["Jedi ran out of time before the last file"])
            if any(word in text for word in words):
                query.report(f"Jedi is reading {path.name}")
                found += (
                    name
                    for name in _script(query, path, text).get_names(all_scopes=True, references=True)
                    if name.name in words and not wanted.isdisjoint(map(_identity, name.goto(follow_imports=True)))
                )
        return Locations(list(map(_location, found)))


def _python_files(workspace: Path) -> dict[Path, str]:
    texts = {}
    for folder, below, names in os.walk(workspace):
        below[:] = [name for name in below if name[0] != "." and not Path(folder, name, "pyvenv.cfg").exists()]
        for path in (Path(folder, name) for name in names if name.endswith((".py", ".pyi"))):
            if path.is_file():
                texts[path] = _text(path)
    return texts


def _text(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig", "replace")


def _forget(texts: dict[Path, str], empty_cache: str) -> None:
    """Jedi trusts its parsed files, in memory and on disk, while their modification time stays the same."""
    jedi.settings.cache_directory = empty_cache
    for parsed in parser_cache.values():
        for path in parsed.keys() & texts.keys():
            del parsed[path]


def _script(query: Query, path: Path, text: str) -> jedi.Script:
    root = query.source.workspace
    project = jedi.Project(root, added_sys_path=[root / "src"])
    return jedi.Script(text, path=path, project=project, environment=jedi.InterpreterEnvironment())


def _identity(name: Name) -> object:
    return name.module_path, name.line, name.column


def _location(name: Name) -> Location:
    line = split_lines(_text(name.module_path))[name.line - 1]
    start, end = (
        Position(name.line - 1, len(line[:column].encode("utf-16-le")) // 2)
        for column in (name.column, name.column + len(name.name))
    )
    return Location(name.module_path.as_uri(), Range(start, end))
