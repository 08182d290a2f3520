"""One file as it was read. What is learnt of it lasts as long as it does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from dsh_lsp import Position
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import is_word, words
from dsh_tool_lsp.languages.record import Language, Span, blank
from dsh_tool_lsp.languages.values import Declaration, Region, Role, Sort
from dsh_tool_lsp.source.declarations import Declarations
from dsh_tool_lsp.source.roles import Roles
from dsh_tool_lsp.source.tree import Tree, grammar_of
from dsh_tool_lsp.source.trees import Trees

T = TypeVar("T")

UNKNOWN_ROLE = Role()
_MAX_PARSED_CHARACTERS = 2 << 20
_WINDOW = 1 << 14
_NEIGHBOURS, _GAP = 96, 300
_MANY_NAMES = 16
_MAX_REMEMBERED = 32
_MINIFIED_CHARACTERS, _MINIFIED_LINE = 20_000, 500
_LONGEST_NAME = 200


class _Whole(NamedTuple):
    declarations: Sequence[Declaration]
    renamings: Collection[tuple[str, str]]


class Document:
    def __init__(self, path: str, text: str, language: Language, trees: Trees, *, utf8: bool = True) -> None:
        self.path, self.text, self.language, self.utf8 = path, text, language, utf8
        self._trees = trees
        self._key = object()
        self._roles: dict[int, Role] = {}
        self._remembered: dict[Hashable, Any] = {}

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.text)

    @cached_property
    def package(self) -> tuple[str, ...]:
        return self.language.package(self.text)

    @cached_property
    def is_bundle(self) -> bool:
        """Whether it is minified, or made of other files. Such a file is neither parsed nor shown to a server."""
        if not self.language.grammar:
            return False
        size = len(self.text)
        lines = 1 + max(self.text.count("\n"), self.text.count("\r")) if size > _MINIFIED_CHARACTERS else size
        return size > lines * _MINIFIED_LINE or self.language.is_bundle(self.path, self.text)

    @property
    def has_syntax(self) -> bool:
        fits = len(self.text) <= _MAX_PARSED_CHARACTERS and not self.is_bundle
        return fits and grammar_of(self.language.grammar) is not None

    def remembered(self, key: Hashable, work: Callable[[], T]) -> T:
        """The result of work on this text, for the latest few keys."""
        result: T | None = self._remembered.get(key)
        if result is None:
            if len(self._remembered) >= _MAX_REMEMBERED:
                self._remembered = {}
            result = self._remembered[key] = work()
        return result

    def occurrences(self, name: str) -> Sequence["Occurrence"]:
        """Each place where a name is written whole."""
        return [Occurrence(self, start, end) for start, end in self._spans(name)]

    def _spans(self, name: str) -> Sequence[Span]:
        return self.remembered(("spans", name), lambda: tuple(self.language.find(self.text, name)))

    def occurrence_in(self, start: Position, end: Position, name: str) -> "Occurrence | None":
        """The one that a server's range means. The range may begin at a sigil, a qualifier or the whole declaration."""
        first, spans = self.grid.offset(start), self._spans(name)
        index = bisect_right(spans, first, key=lambda span: span[1])
        if index < len(spans) and spans[index][0] < max(self.grid.offset(end), first + 2):
            return Occurrence(self, *spans[index])
        return None

    def name_at(self, offset: int) -> "Occurrence | None":
        """The name that begins at an offset, or just after its sigil."""
        for index, word in words(self.text[offset : offset + _LONGEST_NAME]):
            if index > 1 or (index and is_word(self.text[offset])):
                break
            name = self.language.bare(word)
            start = offset + index + word.index(name)
            return Occurrence(self, start, start + len(name))
        return None

    def known_role(self, offset: int) -> Role:
        return self._roles.get(offset, UNKNOWN_ROLE)

    def knows(self, offset: int) -> bool:
        return offset in self._roles

    def learn(self, spans: Iterable[Span]) -> None:
        """Learn the roles of the names at some spans."""
        parsed = []
        for start, end in sorted({span for span in spans if span[0] not in self._roles}):
            if role := self._role_without_syntax(start, end):
                self._roles[start] = role
            else:
                parsed.append((start, end))
        for neighbours in _neighbourhoods(parsed):
            roles = self._roles_in((neighbours[0][0], neighbours[-1][1]))
            self._roles |= {start: roles.at(start, end) for start, end in neighbours}

    def declared(self, name: str) -> Sequence[Declaration]:
        """The declarations of a name, without parameters and local variables."""
        return self.remembered(("declared", name), lambda: self.declared_among(self._spans(name)))

    def declared_among(self, spans: Iterable[Span]) -> Sequence[Declaration]:
        likely = [span for span in spans if self.language.may_declare(self.text, *span)]
        if not likely or not self.has_syntax:
            return ()
        if "_whole" in vars(self) or len(likely) > _MANY_NAMES:
            offsets = {start for start, _ in likely}
            found: Iterable[Declaration | None] = (each for each in self.declarations if each.offset in offsets)
        else:
            self.learn(likely)
            found = (self._roles[start].declaration for start, _ in likely)
        return tuple(each for each in found if each and each.name and each.sort is not Sort.BLOCK and _is_listed(each))

    @property
    def declarations(self) -> Sequence[Declaration]:
        """All but parameters and local variables, in order."""
        return self._whole.declarations

    @property
    def renamings(self) -> Collection[tuple[str, str]]:
        """Each name that an import or an assignment gives another, with that other."""
        return self._whole.renamings

    @cached_property
    def _whole(self) -> "_Whole":
        found: dict[Declaration, None] = {}
        renamings = set()
        for window in _windows(0, len(self.text)) if self.has_syntax else ():
            some = self._declarations_in(self._tree(), window)
            found |= dict.fromkeys(filter(_is_listed, some.all))
            for offset, alias in some.aliases.items():
                if original := self.name_at(offset):
                    renamings.add((original.name, alias.name))
        return _Whole(sorted(found, key=lambda each: each.offset), tuple(renamings))

    def calls_in(self, start: int, end: int) -> list["Occurrence"]:
        """The names that are called or constructed between two offsets."""
        if not self.has_syntax:
            offsets = {start + match.start() for match in re.finditer(r"[^\W\d][\w$]*(?=\()", self.text[start:end])}
        else:
            offsets = set()
            for window in _windows(start, end):
                roles = self._roles_in(window)
                offsets |= roles.names("called") | roles.names("constructed")
                for first, last in roles.spans("macro"):
                    offsets |= {first + each.start() for each in re.finditer(r"\b\w+\(", self.text[first:last])}
        found = [name for offset in sorted(offsets) if start <= offset < end and (name := self.name_at(offset))]
        self.learn(each.span for each in found)
        return [each for each in found if not each.role.text and not each.role.reserved]

    def comments(self) -> set[Span]:
        return {span for window in _windows(0, len(self.text)) for span in self._roles_in(window).spans("comment")}

    def statement_around(self, offset: int) -> str:
        """The text of the import that a name stands in."""
        spans = self._roles_in((offset, offset + 1)).spans("import")
        return next((self.text[start:end] for start, end in spans if start <= offset < end), "")

    def lead_of(self, declaration: Declaration) -> int:
        """Where the comments and decorators that stand directly above a declaration begin."""
        start = declaration.extent[0]
        if not self.has_syntax:
            return start
        roles = self._roles_in((max(start - _WINDOW, 0), start))
        start = self.grid.span(declaration.lines[0])[0]
        for first, last in sorted([*roles.spans("comment"), *roles.spans("decoration")], reverse=True):
            line_start = self.grid.span(self.grid.position(first).line)[0]
            between = self.text[last - 1 : start]
            if first < start and not between[1:].strip() and between.count("\n") <= 1:
                if self.text[line_start:first].strip() and (first, last) in roles.spans("comment"):
                    break  # it is about the code on its own line
                start = line_start
        return start

    @property
    def is_all_code(self) -> bool:
        return self._regions is None

    @cached_property
    def _regions(self) -> Sequence[Region] | None:
        return self.language.regions(self.text)

    def _role_without_syntax(self, start: int, end: int) -> Role | None:
        """None where the grammar has the answer."""
        if self._regions is not None:
            before = self._regions[: bisect_left(self._regions, (start + 1,))]
            region = next((each for each in reversed(before) if start < each.end), None)
            if region is None:
                return Role(text="a document")
            if not region.parsed:
                is_called = self.text.startswith("(", end) or self.language.is_tag(self.text, start)
                return Role(guest=region.guest, called=is_called, as_type=self.text.endswith("</", 0, start))
        return None if self.has_syntax else UNKNOWN_ROLE

    def _tree(self) -> Tree:
        return self._trees.of(self._key, lambda: Tree(self._parsed_text(), self.language))

    def _parsed_text(self) -> str:
        if self._regions is None:
            return self.text
        pieces, done = [], 0
        for region in self._regions:
            if region.parsed and region.start >= done:
                pieces += [
                    re.sub(r"(?s).+", blank, self.text[done : region.start]),
                    self.text[region.start : region.end],
                ]
                done = region.end
        return "".join(pieces)

    def _declarations_in(self, tree: Tree, span: Span) -> Declarations:
        return Declarations(tree, span, self.path, self.grid, self.package)

    def _roles_in(self, span: Span) -> Roles:
        tree = self._tree()
        return Roles(tree, span, self._declarations_in(tree, span))


class Occurrence(NamedTuple):
    """One place where a name is written."""

    document: Document
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def name(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def position(self) -> Position:
        return self.document.grid.position(self.start)

    @property
    def role(self) -> Role:
        """Nothing is known until its document has learnt it."""
        return self.document.known_role(self.start)

    @property
    def asked_at(self) -> Position:
        """Where a server can tell what it means."""
        return self.document.grid.position(self.document.language.spokesman(self.document.text, *self.span))

    def before(self, characters: int) -> str:
        return self.document.text[max(self.start - characters, 0) : self.start]

    def after(self, characters: int) -> str:
        return self.document.text[self.end : self.end + characters]


def by_document(occurrences: Iterable[Occurrence]) -> dict[Document, list[Occurrence]]:
    grouped: dict[Document, list[Occurrence]] = {}
    for each in occurrences:
        grouped.setdefault(each.document, []).append(each)
    return grouped


def _is_listed(declaration: Declaration) -> bool:
    if declaration.sort is Sort.VARIABLE:
        return declaration.scope is None or "holder" in declaration.marks
    return declaration.sort not in (Sort.PARAMETER, Sort.SCOPE)


def _windows(start: int, end: int) -> Iterator[Span]:
    """A query holds the interpreter's lock, so it is given a piece at a time."""
    return ((first, min(first + _WINDOW, end)) for first in range(start, end, _WINDOW))


def _neighbourhoods(spans: Sequence[Span]) -> Iterator[list[Span]]:
    """Names that lie close together share one run of the queries."""
    group: list[Span] = []
    for span in spans:
        if group and (len(group) == _NEIGHBOURS or span[0] - group[-1][1] > _GAP):
            yield group
            group = []
        group.append(span)
    if group:
        yield group
