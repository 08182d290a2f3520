"""A file as the rules of a move read it. docs/languages.md lists the captures of `moving.scm`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from dsh_tool_lsp.code.languages.lines import line_end, line_start
from dsh_tool_lsp.code.languages.values import Declaration, Import, Role


class Snippet(NamedTuple):
    """A part of a file, with the text that it has."""

    start: int
    end: int
    text: str

    def holds(self, other: "Snippet") -> bool:
        return self.start <= other.start and other.end <= self.end

    def becomes(self, text: str) -> "Respelling":
        return Respelling(self.start, self.end, text)


class Respelling(NamedTuple):
    """A part of a file, with the text that it is to have. If that is the same, the part is known to be right."""

    start: int
    end: int
    text: str


class Sheet(Protocol):
    """All of it blocks. A file with no syntax has nothing but its text."""

    @property
    def path(self) -> str: ...

    @property
    def text(self) -> str: ...

    @property
    def has_syntax(self) -> bool: ...

    @property
    def imports(self) -> Sequence[Import]: ...

    @property
    def declarations(self) -> Sequence[Declaration]: ...

    def matches(self, capture: str) -> Sequence[Mapping[str, Snippet]]:
        """Those of `moving.scm` and `moving.names.scm` that have a capture, in the order of that."""

    def captured(self, capture: str) -> Sequence[Snippet]:
        """In order, and each once."""

    def role_of(self, snippet: Snippet) -> Role: ...

    def written(self, name: str) -> Sequence[Snippet]:
        """Each place where a name is written whole, be it in code or in text."""


Qualified = Sequence[Snippet]
"""The parts of a qualified name."""


def chains_in(sheet: Sheet, sign: str) -> Iterator[Qualified]:
    """Every run of `@word`s that a sign joins, but for those that begin with an `@attached` one."""
    text, runs = sheet.text, list[list[Snippet]]()
    attached = set(sheet.captured("attached"))
    for word in sheet.captured("word"):
        if runs and text[runs[-1][-1].end : word.start].strip(" \t\r\n\\") == sign:
            runs[-1].append(word)
        else:
            runs.append([word])
    return (each for each in runs if each[0] not in attached)


def texts_of(chain: Qualified) -> tuple[str, ...]:
    return tuple(each.text for each in chain)


def joined(sheet: Sheet, first: Snippet, last: Snippet) -> Snippet:
    return Snippet(first.start, last.end, sheet.text[first.start : last.end])


def module_snippet(written: Import) -> Snippet:
    return Snippet(written.offset, written.offset + len(written.module), written.module)


def innermost(holders: Iterable[Snippet], snippet: Snippet) -> Snippet | None:
    return max(
        (each for each in holders if each.holds(snippet)), key=lambda each: (each.start, -each.end), default=None
    )


def line_before(sheet: Sheet, snippet: Snippet) -> str:
    return sheet.text[line_start(sheet.text, snippet.start) : snippet.start]


def line_after(sheet: Sheet, snippet: Snippet) -> str:
    return sheet.text[snippet.end : line_end(sheet.text, snippet.end)]
