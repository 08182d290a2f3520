"""A call with its arguments as they are written, from the matches of `signatures.scm`. All of it blocks."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from tree_sitter import Node

from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Span
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.lists import Brackets, ListItem, Split, split_list, unwritten_list
from dsh_tool_lsp.code.source.signatures import Captured
from dsh_tool_lsp.code.source.spans import is_in_any, lies_in
from dsh_tool_lsp.code.source.tree import Captures, ParseTree, span_of

_LONGEST_CALL, _MAX_TRIES = 4000, 60


class ArgumentKind(Enum):
    """By its capture."""

    UNPACKED = "unpacked"
    UNPACKED_KEYWORDS = "unpacked.keywords"
    KEYWORD = "argument"
    POSITIONAL = ""


class Doings(NamedTuple):
    """What working an argument out does. The body of a function in it does nothing yet."""

    has_effect: bool = False
    changes: bool = False
    """Whether it assigns a variable, or hands out its address."""
    reads: bool = False
    """Whether it looks into a value."""
    variables: tuple[Span, ...] = ()


class Argument(NamedTuple):
    kind: ArgumentKind
    item: ListItem
    keyword: str
    value: int
    """Where it begins, after any keyword."""
    doings: Doings


class Invocation(NamedTuple):
    place: Occurrence
    """What is called, or what else stands for the call."""
    brackets: Brackets
    arguments: Sequence[Argument]
    marks: frozenset[str]
    """The captures of the call."""
    qualifier: Occurrence | None
    """The last name before the dot, where that may be a type's."""


def invocation_of(name: Occurrence, language: Language) -> Invocation | None:
    """The call of a name. Where the grammar leaves text whole, as in a macro or a doc test, it is parsed by itself."""
    document, role = name.document, name.role
    if document.has_syntax and document.language.signatures.is_supported:
        reader = _Reader(document.tree(), document)
        for match in reader.calls_touching(name.span):
            if reader.is_callee(name, match):
                return reader.invocation(name, match)
    is_unparsed = bool(role.text) or not role.sound
    if is_unparsed and language.syntax.opens_arguments(document.text, name.end):
        return _parsed_alone(name, language)
    return None


def invocation_from(place: Occurrence) -> Invocation | None:
    """The innermost call in whose head a place lies, as `super` and the `a` of `Bell a(1)` do."""
    if not place.document.has_syntax:
        return None
    reader = _Reader(place.document.tree(), place.document)
    around = [each for each in reader.calls_touching((place.start, place.start + 1)) if _head_holds(each, place.start)]
    match = min(around, key=lambda each: each["call"][0].end_byte - each["call"][0].start_byte, default=None)
    return reader.invocation(place, match) if match else None


def invocations_marked(document: Document, span: Span, mark: str) -> Iterator[Invocation]:
    """The calls in a span that have a capture."""
    if document.has_syntax:
        reader = _Reader(document.tree(), document)
        marked = {each.id for each in Captured(document.tree(), span).nodes(mark)}
        for match in reader.calls_touching(span) if marked else ():
            call = match["call"][0]
            if call.id in marked and span[0] <= call.start_byte < span[1]:
                place = Occurrence(document, *span_of(match["callee"][0]))
                yield from filter(None, [reader.invocation(place, match)])


def marks_of_use(name: Occurrence) -> set[str]:
    """The captures of the expressions that end in a name."""
    if not name.document.has_syntax:
        return set()
    captured = Captured(name.document.tree(), name.span)
    return {
        mark
        for mark in ("inert", "handed", "reassigned")
        if any(each.end_byte == name.end for each in captured.nodes(mark))
    }


def is_one_argument(text: str, language: Language) -> bool:
    """Whether it is one expression, with no keyword and no comment."""
    before, after = language.signatures.around_call
    tree, start = ParseTree(f"{before}f({text}){after}", language), len(before) + 2
    captured = Captured(tree, (0, len(tree.text)))
    listing = next((each for each in captured.nodes("arguments") if each.start_byte == start - 1), None)
    split = split_list(listing, tree.text) if listing and not tree.root.has_error else None
    if split is None or [each.core for each in split.brackets.items] != [(start, start + len(text))]:
        return False
    return _kind_of(captured, split.nodes[0]) is ArgumentKind.POSITIONAL


def _parsed_alone(name: Occurrence, language: Language) -> Invocation | None:
    """The call ends at the first bracket up to which it parses."""
    before, after = language.signatures.around_call
    text = language.signatures.without_margins(name.document.text[name.start : name.start + _LONGEST_CALL])
    for end in [index + 1 for index, each in enumerate(text) if each == ")"][:_MAX_TRIES]:
        tree = ParseTree(before + text[:end] + after, language)
        if not tree.root.has_error:
            reader = _Reader(tree, name.document, name.start - len(before))
            calls = (each for each in reader.calls_touching(name.span) if reader.is_callee(name, each))
            return next((reader.invocation(name, each) for each in calls), None)
    return None


def _head_holds(match: Captures, offset: int) -> bool:
    call = match["call"][0]
    listing = match.get("arguments") or match.get("only.argument")
    return call.start_byte <= offset < (listing[0].start_byte + 1 if listing else call.end_byte)


def _kind_of(captured: Captured, nodes: Sequence[Node]) -> ArgumentKind:
    marks = captured.marks_of(*nodes)
    return next((each for each in ArgumentKind if each.value in marks), ArgumentKind.POSITIONAL)


class _Reader:
    """An offset of the tree is `shift` less than that in the document."""

    def __init__(self, tree: ParseTree, document: Document, shift: int = 0) -> None:
        self._tree, self._document, self._shift = tree, document, shift

    def calls_touching(self, span: Span) -> list[Captures]:
        matches = self._tree.matches((span[0] - self._shift, span[1] - self._shift), "signatures.scm")
        return [each for each in matches if each.keys() & {"arguments", "only.argument", "no.arguments"}]

    def is_callee(self, name: Occurrence, match: Captures) -> bool:
        for callee in match.get("callee", ()):
            offsets = [each.offset + self._shift for each in self._tree.names_in(callee)]
            if name.start in offsets or self._span(callee) == name.span:
                return True
        return False

    def invocation(self, place: Occurrence, match: Captures) -> Invocation | None:
        call = match["call"][0]
        if "arguments" in match:
            split = split_list(match["arguments"][0], self._document.text, self._shift)
        elif "only.argument" in match:
            split = Split(unwritten_list(self._span(match["only.argument"][0])), [match["only.argument"]])
        else:
            split = Split(unwritten_list((call.end_byte + self._shift,) * 2), [])
        if split is None:
            return None
        captured = Captured(self._tree, span_of(call))
        pairs = zip(split.brackets.items, split.nodes, strict=True)
        arguments = [self._argument(item, nodes, captured) for item, nodes in pairs]
        qualifier = captured.part_of([call], "qualifier")
        names = self._tree.names_in(qualifier) if qualifier else []
        written = self._document.written(names[-1].text, names[-1].offset + self._shift) if names else None
        # One call may be of two names, as `f.call(x)` is. What is said of one must not hold for the other.
        marks = captured.marks_of(call).difference(["gives.receiver", "forwards"]).union(match)
        return Invocation(place, split.brackets, arguments, frozenset(marks), written)

    def _argument(self, item: ListItem, nodes: Sequence[Node], captured: Captured) -> Argument:
        kind, doings = _kind_of(captured, nodes), self._doings(item.core, captured)
        keyword, value = captured.part_of(nodes, "keyword"), captured.part_of(nodes, "value")
        if keyword and value:
            doings = self._doings(self._span(value), captured)
            return Argument(kind, item, self._tree.of(keyword), self._span(value)[0], doings)
        return Argument(kind, item, "", item.core[0], doings)

    def _doings(self, span: Span, captured: Captured) -> Doings:
        def inside(capture: str) -> list[Span]:
            spans = map(self._span, captured.nodes(capture))
            return [each for each in spans if lies_in(each, span)]

        deferred = inside("deferred")

        def at_once(capture: str) -> list[Span]:
            return [each for each in inside(capture) if not is_in_any(each[0], deferred)]

        harmless = at_once("harmless")
        has_effect = any(each not in harmless for each in at_once("effect"))
        reads = bool(harmless or at_once("reading"))
        return Doings(has_effect, bool(at_once("change")), reads, tuple(at_once("variable")))

    def _span(self, node: Node) -> Span:
        return node.start_byte + self._shift, node.end_byte + self._shift
