"""Where the value goes that is written at some place. docs/languages.md lists the captures. All of it blocks."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Declaration, Sort, Span
from dsh_tool_lsp.code.languages.words import words_in
from dsh_tool_lsp.code.source.declarations import Declarations, ancestors
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.tree import Captures


class Passing(Enum):
    """By its capture."""

    ENUMERATED = "enumerated"
    ARGUMENT = "argument"
    RECEIVED = "received"
    """A call gives the value, and the place only says of which type that is."""
    HELD = "held"
    RETURNED = "returned"


_WAYS = {way.value: way for way in Passing}
_ENDS = ("body", "receiver", "consumed")
"""What is written in one of these is not the value of the expression around it."""


class Destination(NamedTuple):
    """`name` is the function that takes or returns it, the variable that holds it, or itself if it is enumerated."""

    way: Passing
    name: Occurrence
    position: int = 0
    keyword: str = ""
    """Which argument it is."""


class _Around(NamedTuple):
    capture: str
    node: Node
    match: Captures

    @property
    def closeness(self) -> tuple[int, int]:
        """Of two captures of one node, an enumeration goes before an end, and that before any other way."""
        rank = 0 if self.capture == Passing.ENUMERATED.value else 1 if self.capture in _ENDS else 2
        return self.node.end_byte - self.node.start_byte, rank


def destinations_of(place: Occurrence) -> list[Destination]:
    """From the inside out, as a key of a literal holds a value, and a call then takes the literal."""
    found, keyword = list[Destination](), ""
    for capture, node, match in sorted(_around(place), key=lambda each: each.closeness):
        if capture in _ENDS:
            break
        way = _WAYS[capture]
        for name in _names(place, way, match):
            if way is Passing.HELD and name.role.keyword:
                keyword = name.name
            else:
                found.append(Destination(way, name, _index_of(node), keyword))
        if way in (Passing.ENUMERATED, Passing.ARGUMENT):
            break
    return found


def callee_of_keyword(keyword: Occurrence) -> Occurrence | None:
    """`send` for the `to` of `send(to=ann)`."""
    calls = (each.name for each in destinations_of(keyword) if each.way is Passing.ARGUMENT)
    return next(calls, None) if keyword.role.keyword else None


def unpacked_in_call(callee: Occurrence) -> bool:
    """Whether the call of a name takes the names of some arguments from a value, as `send(**options)` does."""
    tree = callee.document.tree()
    calls = (each for each in tree.calling((callee.start, callee.end + 1)) if "unpacked" in each)
    return any(name.offset == callee.start for each in calls for name in tree.names_in(each["callee"][0]))


def parameters_of(function: Declaration, document: Document) -> list[Declaration]:
    """In their order, without the receiver."""
    if not document.has_syntax:
        return []
    declared = Declarations(document.tree(), function.extent, document.path, document.grid).all
    own = [each for each in declared if each.sort is Sort.PARAMETER and function_of(each) == function]
    if function.is_constructor:  # a parameter may declare a field, and is then known only as that
        written = set(words_in(" ".join(function.parameters or ()))) - {each.name for each in own}
        fields = {each.name: each for each in reversed(declared) if each.is_member and each.offset > function.offset}
        own += (each for each in fields.values() if each.name in written)
    receivers = document.language.names.own_receivers
    return sorted(each for each in own if each.offset > function.offset and each.name not in receivers)


def function_of(inner: Declaration | None) -> Declaration | None:
    """The innermost one around it. For one with no name that a variable holds, that variable."""
    function = next((each for each in ancestors(inner) if each.sort is Sort.FUNCTION), None)
    if function and not function.name and function.parent and function.parent.extent[1] == function.extent[1]:
        return function.parent if function.parent.sort is Sort.FUNCTION else function
    return function


def _around(place: Occurrence) -> Iterator[_Around]:
    if not place.document.has_syntax:
        return
    tree, span = place.document.tree(), place.span
    for match in (*tree.calling(span), *tree.heading(span)):
        for capture in match.keys() & {*_WAYS, *_ENDS}:
            yield from (_Around(capture, node, match) for node in match[capture] if _holds(node, span))


def _holds(node: Node, span: Span) -> bool:
    return node.start_byte <= span[0] and span[1] <= node.end_byte


def _names(place: Occurrence, way: Passing, match: Captures) -> list[Occurrence]:
    document = place.document
    if way is Passing.ENUMERATED:
        return [place]
    if way is Passing.RETURNED:
        function = function_of(place.role.inside)
        return [document.written(function.name, function.offset)] if function and function.name else []
    node = match["holder" if way is Passing.HELD else "callee"][0]
    return [document.written(each.text, each.offset) for each in document.tree().names_in(node)]


def _index_of(argument: Node) -> int:
    siblings = argument.parent.named_children if argument.parent else []
    return sum(each.start_byte < argument.start_byte and not each.is_extra for each in siblings)
