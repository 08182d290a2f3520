"""Facts that outlive the process, by the content of their files. A fault of the store only makes a call slower."""

import hashlib
import json
import logging
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache, cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dsh_lsp import Position
from dsh_lsp.internal.cache import Area
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Base, Declaration, Import, Renaming, Sort
from dsh_tool_lsp.code.source.declarations import identified
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.facts import Parsed

log = logging.getLogger(__name__)
MAX_FILES = 200_000
_APPLICATION = 0x64736801
_LOCK_SECONDS = 1
_WRITTEN_AT_ONCE = 200
_CODE = Path(__file__).parents[1]


class SavedFacts:
    """For one thread. `connection` is None where nothing can be saved."""

    def __init__(self, connection: sqlite3.Connection | None) -> None:
        self._connection = connection
        self._unwritten: list[tuple[bytes, bytes]] = []
        self.is_damaged = False

    def fill(self, document: Document) -> None:
        """Give a document its facts: the saved ones, else new ones, which are saved."""
        key = hashlib.sha256(_version(document.language) + document.text.encode("utf-8", "surrogatepass")).digest()
        if facts := self._load(key, document):
            document.adopt(facts)
            return
        self._unwritten.append((key, zlib.compress(key + json.dumps(_encoded(document.facts)).encode(), 1)))
        if len(self._unwritten) >= _WRITTEN_AT_ONCE:
            self.write()

    def write(self) -> None:
        rows, self._unwritten = self._unwritten, []
        with self._forgiving():
            if self._connection and rows:
                with self._connection:
                    self._connection.executemany("INSERT OR REPLACE INTO facts VALUES (?, ?)", rows)
                    oldest = "DELETE FROM facts WHERE rowid <= (SELECT max(rowid) FROM facts) - ?"
                    self._connection.execute(oldest, [MAX_FILES])

    def _load(self, key: bytes, document: Document) -> Parsed | None:
        """zlib's checksum and the key inside show that a row is whole, and is this text's."""
        with self._forgiving(), suppress(zlib.error, ValueError, TypeError, LookupError):
            row = (
                self._connection and self._connection.execute("SELECT data FROM facts WHERE key = ?", [key]).fetchone()
            )
            if row and (data := zlib.decompress(row[0])).startswith(key):
                return _decoded(json.loads(data[len(key) :]), document)
        return None

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            log.debug("the saved facts cannot be used", exc_info=True)
            self.is_damaged |= not _is_passing(error)
            self._connection = None


@contextmanager
def saved_facts() -> Iterator[SavedFacts]:
    """It blocks. A store that is damaged, or is another program's, is removed."""
    with ExitStack() as stack:
        saved = SavedFacts(None)
        with suppress(OSError):
            path = stack.enter_context(closing(Area("facts"))).path / "facts.sqlite"
            stack.callback(lambda: _remove(path) if saved.is_damaged else None)
            try:
                saved = SavedFacts(_prepared(stack.enter_context(closing(sqlite3.connect(path, _LOCK_SECONDS)))))
            except sqlite3.Error as error:
                saved.is_damaged = not _is_passing(error)
        try:
            yield saved
        finally:
            saved.write()


def _prepared(connection: sqlite3.Connection) -> sqlite3.Connection:
    connection.execute("PRAGMA synchronous = OFF")
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        if connection.execute("SELECT name FROM sqlite_master WHERE tbl_name != 'facts'").fetchone():
            raise sqlite3.DatabaseError("it is another program's")
        connection.execute("CREATE TABLE IF NOT EXISTS facts (key BLOB PRIMARY KEY, data BLOB)")
        connection.execute(f"PRAGMA application_id = {_APPLICATION}")
    return connection


def _is_passing(error: sqlite3.Error) -> bool:
    """Another process holds it, or the disk takes no more."""
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL"))


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@cache
def _version(language: Language) -> bytes:
    """It changes with the grammar, and with any of our code that makes or stores facts."""
    own = Path(str(sys.modules[type(language).__module__].__file__)).parent
    folders = own, own.parent, _CODE / "source", _CODE / "index"
    code = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.*")) if path.is_file()]
    grammar = find_spec(language.syntax.grammar.partition(":")[0])
    built = Path(str(grammar and grammar.origin)).parent.glob("*binding*")
    sizes = sorted(path.stat().st_size for path in built)
    return hashlib.sha256(b"\0".join([language.name.encode(), str(sizes).encode(), *code])).digest()


def _encoded(facts: Parsed) -> list[Any]:
    """A declaration comes after the one that it is written in, which it names by its index."""
    rows: list[list[Any]] = []
    indexes: dict[int, int] = {}

    def index_of(each: Declaration | None) -> int | None:
        if each is not None and id(each) not in indexes:
            parent, at = index_of(each.parent), each.position
            where = [each.offset, at.line, at.character, each.extent, each.lines, each.scope]
            what = [
                each.name,
                each.sort.name,
                each.kind,
                each.containers,
                each.bases,
                each.parameters,
                sorted(each.marks),
            ]
            flags = [each.owner is not None, each.is_member, each.conditional, each.sound]
            indexes[id(each)] = len(rows)
            rows.append([parent, where, what, flags, each.taker, each.table])
        return None if each is None else indexes[id(each)]

    listed = [list(map(index_of, some)) for some in (facts.declarations, facts.annotated)]
    return [json.dumps(rows), *listed, facts.imports, facts.renamings, facts.package, facts.exported]


class _Saved(Sequence[Declaration]):
    """Some declarations of a file, which are only built when they are first read. Many a query wants only imports."""

    def __init__(self, indexes: list[int], build: Callable[[], list[Declaration]]) -> None:
        self._indexes, self._build = indexes, build

    @cached_property
    def _all(self) -> list[Declaration]:
        built = self._build()
        return [built[index] for index in self._indexes]

    def __len__(self) -> int:
        return len(self._indexes)

    def __getitem__(self, index: Any) -> Any:
        return self._all[index]

    def __iter__(self) -> Iterator[Declaration]:
        return iter(self._all)

    def __repr__(self) -> str:
        return repr(self._all)


def _decoded(data: list[Any], document: Document) -> Parsed:
    rows, declarations, annotated, imports, renamings, package, exported = data
    build = partial(_built, rows, document.path, document.language, tuple(package))
    return Parsed(
        declarations=_Saved(declarations, build),
        annotated=_Saved(annotated, build) if annotated else [],
        imports=[
            Import(module, at, tuple(names), tuple(offsets), *rest) for module, at, names, offsets, *rest in imports
        ],
        renamings=[Renaming(*each) for each in renamings],
        package=tuple(package),
        exported=exported,
    )


def _built(rows: str, path: str, language: Language, package: tuple[str, ...]) -> list[Declaration]:
    built: list[Declaration] = []
    for parent_index, where, what, flags, taker, table in json.loads(rows):
        offset, line, character, extent, lines, scope = where
        name, sort, kind, containers, bases, parameters, marks = what
        has_owner, is_member, conditional, sound = flags
        parent = None if parent_index is None else built[parent_index]
        declaration = Declaration(
            path=path,
            offset=offset,
            name=name,
            position=Position(line, character),
            sort=Sort[sort],
            kind=sys.intern(kind),
            extent=tuple(extent),
            lines=tuple(lines),
            containers=tuple(map(sys.intern, containers)),
            parent=parent,
            owner=parent if has_owner else None,
            is_member=is_member,
            scope=scope and tuple(scope),
            bases=tuple(Base(*each) for each in bases),
            parameters=None if parameters is None else tuple(map(sys.intern, parameters)),
            marks=_marks(*marks),
            conditional=conditional,
            sound=sound,
            taker=taker,
            table=table,
        )
        built.append(identified(declaration, language, package))
    return built


@cache
def _marks(*marks: str) -> frozenset[str]:
    return frozenset(marks)
