"""One file as it was read. What is learnt of it lasts as long as it does."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from dsh_lsp import Position
from dsh_lsp.kit.grid import Grid
from dsh_lsp.kit.text import is_word, words
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Head, Region, Role, Sort, Span
from dsh_tool_lsp.code.languages.words import blanked, name_spans, receiver_before
from dsh_tool_lsp.code.source.declarations import Declarations
from dsh_tool_lsp.code.source.facts import LONGEST_NAME, Parsed, Unread, facts_of
from dsh_tool_lsp.code.source.heads import heads_of
from dsh_tool_lsp.code.source.roles import RoleFinder
from dsh_tool_lsp.code.source.tree import ParseTree, grammar_of
from dsh_tool_lsp.code.source.trees import Trees

_MAX_PARSED_CHARACTERS = 2 << 20
_NEIGHBOURS, _GAP = 96, 300
_KEPT_NAMES = 16
# Bytes, as tracemalloc counted them on Django.
_OWN_BYTES, _DECLARATION_BYTES, _IMPORT_BYTES, _ROLE_BYTES, _SPAN_BYTES, _HEAD_BYTES = 1500, 1000, 350, 1100, 130, 400
FileLine = tuple[str | None, int]
"""A file's path, and a line of it from zero."""


class Document:
    """Whatever needs the syntax blocks the first time. `Index` has that done off the event loop, for many files."""

    def __init__(self, path: str, text: str, language: Language, trees: Trees, *, utf8: bool = True) -> None:
        self.path, self.text, self.language, self.utf8 = path, text, language, utf8
        self._trees = trees
        self._key = object()
        self._facts: Parsed | None = None
        self._heads: dict[int, Head] | None = None
        self._roles: dict[int, Role] = {}
        self._spans_of: dict[str, Sequence[Span]] = {}

    @property
    def size(self) -> int:
        """What it holds by now, in bytes."""
        facts, spans = self._facts or Parsed(), sum(map(len, list(self._spans_of.values())))
        learnt = _DECLARATION_BYTES * len(facts.declarations) + _IMPORT_BYTES * len(facts.imports)
        learnt += _ROLE_BYTES * len(self._roles) + _HEAD_BYTES * len(self._heads or ()) + _SPAN_BYTES * spans
        lines = len(self.text) // 8 if "grid" in vars(self) else 0
        return _OWN_BYTES + sys.getsizeof(self.text) + lines + learnt

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.text)

    @cached_property
    def unread(self) -> Unread | None:
        """Why it is not parsed, if it is not."""
        if self.language.syntax.is_bundle(self.path, self.text):
            return Unread.BUNDLE
        if grammar_of(self.language.syntax.grammar) is None:
            return Unread.NO_GRAMMAR
        return Unread.TOO_LARGE if len(self.text) > _MAX_PARSED_CHARACTERS else None

    @property
    def is_bundle(self) -> bool:
        """Such a file is not searched by a server either."""
        return self.unread is Unread.BUNDLE

    @property
    def has_syntax(self) -> bool:
        return self.unread is None

    @property
    def facts(self) -> Parsed:
        """Empty if it is `unread`."""
        if self._facts is None:
            self._facts = Parsed() if self.unread else facts_of(self.tree(), self.path, self.text, self.grid)
        return self._facts

    @property
    def has_facts(self) -> bool:
        """Whether `facts` would return at once."""
        return self._facts is not None

    def adopt(self, facts: Parsed) -> None:
        """Take those that were saved for this text."""
        self._facts = facts

    def written(self, name: str, offset: int) -> "Occurrence":
        return Occurrence(self, offset, offset + len(name))

    def occurrences(self, name: str) -> Sequence["Occurrence"]:
        """Each place where a name is written whole."""
        return [Occurrence(self, start, end) for start, end in self._spans(name)]

    def _spans(self, name: str) -> Sequence[Span]:
        if (spans := self._spans_of.get(name)) is None:
            if len(self._spans_of) >= _KEPT_NAMES:
                self._spans_of = {}
            spans = self._spans_of[name] = tuple(self.language.names.find(self.text, name))
        return spans

    def occurrence_in(self, start: Position, end: Position, name: str) -> "Occurrence | None":
        """The one that a server's range means. The range may begin at a sigil, a qualifier or the whole declaration."""
        first, spans = self.grid.offset(start), self._spans(name)
        index = bisect_right(spans, first, key=lambda span: span[1])
        if index < len(spans) and spans[index][0] < max(self.grid.offset(end), first + 2):
            return Occurrence(self, *spans[index])
        return None

    def occurrence_at(self, at: Position, name: str) -> "Occurrence | None":
        """The one that a position is on, or just past."""
        before = Position(at.line, max(at.character - 1, 0))
        return self.occurrence_in(at, at, name) or self.occurrence_in(before, at, name)

    def name_at(self, offset: int) -> "Occurrence | None":
        """The name that begins at an offset, or just after its sigil."""
        for index, word in words(self.text[offset : offset + LONGEST_NAME]):
            if index > 1 or (index and is_word(self.text[offset])):
                break
            name = self.language.names.bare(word)
            return self.written(name, offset + index + word.index(name))
        return None

    def role_at(self, span: Span) -> Role:
        if span[0] not in self._roles:
            self._find_roles([span])
        return self._roles[span[0]]

    def roles_at(self, spans: Collection[Span]) -> list[Role]:
        """Quicker than one by one."""
        self._find_roles(spans)
        return [self._roles[start] for start, _ in spans]

    def has_role(self, offset: int) -> bool:
        """Whether `role_at` would return at once."""
        return offset in self._roles

    @property
    def finds_roles_quickly(self) -> bool:
        """Whether its tree is at hand and has been queried before, so that one more role takes a moment."""
        return bool(self._roles) and self._trees.has(self._key)

    def _find_roles(self, spans: Iterable[Span]) -> None:
        parsed = []
        for start, end in sorted({span for span in spans if span[0] not in self._roles}):
            if role := self._role_without_syntax(start, end):
                self._roles[start] = role
            else:
                parsed.append((start, end))
        for neighbours in _neighbourhoods(parsed):
            roles = self.roles_in((neighbours[0][0], neighbours[-1][1]))
            self._roles |= {start: roles.at(start, end) for start, end in neighbours}

    def may_declare(self, name: str) -> bool:
        """False only if its facts would have no declaration of the name. It does not parse."""
        syntax = self.language.syntax
        return any(syntax.may_declare(self.text, *span) for span in self._spans(self.language.names.bare(name)))

    def declared(self, name: str) -> list[Declaration]:
        """The declarations of a name, without parameters and local variables."""
        name = self.language.names.bare(name)
        offsets = {start for start, _ in self._spans(name)}
        named = (each for each in self.facts.declarations if each.offset in offsets and len(each.name) == len(name))
        return [each for each in named if each.sort is not Sort.BLOCK]

    def head_of(self, declaration: Declaration) -> Head:
        """Empty for one that is not among its facts."""
        if self._heads is None:
            self._heads = heads_of(self.tree(), self.facts.declarations) if self.has_syntax else {}
        return self._heads.get(declaration.offset) or Head()

    def import_around(self, offset: int) -> str:
        """The text of the import that a name stands in."""
        return self._captured_around("import", offset)

    def string_around(self, offset: int) -> str:
        """The same for a string."""
        return self._captured_around("string", offset).strip("'\"")

    def binding_around(self, offset: int) -> str:
        """The same for a shorthand with the words that say how it binds, as in `ref mut width`."""
        return self._captured_around("binding", offset)

    def _captured_around(self, capture: str, offset: int) -> str:
        spans = self.roles_in((offset, offset + 1)).spans(capture) if self.has_syntax else ()
        return next((self.text[start:end] for start, end in spans if start <= offset < end), "")

    def at_any_size(self) -> "Document":
        """The same text, to be parsed though it be too large for a search."""
        if self.unread is not Unread.TOO_LARGE:
            return self
        whole = Document(self.path, self.text, self.language, self._trees, utf8=self.utf8)
        whole.unread = None
        return whole

    @property
    def is_all_code(self) -> bool:
        return self._regions is None

    @cached_property
    def _regions(self) -> Sequence[Region] | None:
        return self.language.syntax.regions(self.text)

    def _role_without_syntax(self, start: int, end: int) -> Role | None:
        """None where the grammar has the answer."""
        if self._regions is not None:
            before = self._regions[: bisect_left(self._regions, (start + 1,))]
            region = next((each for each in reversed(before) if start < each.end), None)
            if region is None:
                return Role(text="a document")
            if not region.parsed:
                is_called = self.text.startswith("(", end) or self.language.syntax.is_tag(self.text, start)
                return Role(guest=region.guest, called=is_called, as_type=self.text.endswith("</", 0, start))
        return None if self.has_syntax else Role()

    def tree(self) -> ParseTree:
        return self._trees.of(self._key, lambda: ParseTree(self._parsed_text(), self.language))

    def _parsed_text(self) -> str:
        if self._regions is None:
            return self.text
        pieces, done = [], 0
        for region in self._regions:
            if region.parsed and region.start >= done:
                pieces += [blanked(self.text[done : region.start]), self.text[region.start : region.end]]
                done = region.end
        return "".join(pieces)

    def roles_in(self, span: Span) -> RoleFinder:
        """Only for one that `has_syntax`."""
        tree = self.tree()
        return RoleFinder(tree, span, Declarations(tree, span, self.path, self.grid))


class Occurrence(NamedTuple):
    """One place where a name is written."""

    document: Document
    start: int
    end: int

    @property
    def path(self) -> str:
        return self.document.path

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
    def line(self) -> FileLine:
        return self.path, self.position.line

    @property
    def role(self) -> Role:
        """It may have to parse the file."""
        return self.document.role_at(self.span)

    @property
    def asked_at(self) -> Position:
        """Where a server can tell what it means."""
        return self.document.grid.position(self.document.language.names.spokesman(self.document.text, *self.span))

    @property
    def receiver(self) -> str:
        """The word before its `.`, `->` or `::`, by the text alone."""
        return receiver_before(self.document.text, self.start)

    @property
    def receiver_place(self) -> "Occurrence":
        """Only for one that has a `receiver`."""
        return self.document.written(self.receiver, self.document.text.rindex(self.receiver, 0, self.start))

    @property
    def last_name(self) -> "Occurrence | None":
        """For one that spans a qualified name: `route` of `app.route`."""
        names = list(name_spans(self.document.text, *self.span))
        return Occurrence(self.document, *names[-1]) if names else None

    def local_declaration(self) -> Declaration | None:
        """The nearest variable or parameter of its name, declared before it in a block around it. It blocks."""
        earlier = (each.role.declaration for each in self.document.occurrences(self.name) if each.start <= self.start)
        around = [each for each in earlier if each and each.scope and each.scope[0] <= self.start < each.scope[1]]
        return around[-1] if around and not self.role.member else None

    def before(self, characters: int) -> str:
        return self.document.text[max(self.start - characters, 0) : self.start]

    def after(self, characters: int) -> str:
        return self.document.text[self.end : self.end + characters]


def by_document(occurrences: Iterable[Occurrence]) -> dict[Document, list[Occurrence]]:
    grouped: dict[Document, list[Occurrence]] = {}
    for each in occurrences:
        grouped.setdefault(each.document, []).append(each)
    return grouped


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
