"""The parameters of a function as they are written, from the matches of `signatures.scm`. All of it blocks."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from tree_sitter import Node

from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Declaration, Span
from dsh_tool_lsp.code.source.captures import NodeMarks
from dsh_tool_lsp.code.source.document import Document, Occurrence
from dsh_tool_lsp.code.source.leads import lead_of
from dsh_tool_lsp.code.source.lists import Brackets, ListItem, Split, split_list, unwritten_list
from dsh_tool_lsp.code.source.tree import Captures, ParseTree, span_of


class ParameterKind(Enum):
    """By its capture. The first that an item has counts."""

    RECEIVER = "receiver"
    NOTHING = "nothing"
    """It says that the list is empty."""
    VARIADIC = "variadic"
    KEYWORDS = "keywords"
    END_OF_POSITIONS = "end.of.positions"
    START_OF_KEYWORDS = "start.of.keywords"
    PLAIN = "parameter"


class Parameter(NamedTuple):
    kind: ParameterKind
    item: ListItem
    text: str
    names: tuple[str, ...] = ()
    """Several for a pattern, and none if only its type is written."""
    type: str = ""
    default: str = ""
    is_optional: bool = False
    has_constant_default: bool = False
    is_grouped: bool = False
    """Whether it shares one written type with its neighbours. Only the last of them has that in its `text`."""

    @property
    def name(self) -> str:
        return self.names[0] if len(self.names) == 1 else ""


class ParameterList(NamedTuple):
    place: Occurrence
    """The function's name."""
    brackets: Brackets
    parameters: Sequence[Parameter]
    """One for each item."""
    extent: Span
    """Where the parameters can be named."""
    marks: frozenset[str]
    """The captures of the function and of its name."""
    reads_all: Sequence[int]
    """The offsets of code that takes all the parameters at once."""
    documentation: Span


class Captured(NodeMarks):
    """What `signatures.scm` says of the nodes that touch a span."""

    def __init__(self, tree: ParseTree, span: Span) -> None:
        self.matches = tree.matches(span, "signatures.scm")
        super().__init__(self.matches)
        self._parts = defaultdict[int, Captures](dict)
        for match in self.matches:
            for capture in ("parameter", "argument", "call"):
                for node in match.get(capture, ()):
                    self._parts[node.id] |= match

    def marks_of(self, *nodes: Node) -> set[str]:
        return {mark for each in nodes for mark in self.marks(each)}

    def part_of(self, nodes: Sequence[Node], capture: str) -> Node | None:
        """What is captured together with a parameter, an argument or a call."""
        parts = (self._parts.get(each.id, {}) for each in nodes)
        return next((each[capture][0] for each in parts if each.get(capture)), None)


def parameter_lists_at(place: Occurrence) -> list[ParameterList]:
    """Of the function whose name is declared there, or that begins there and has none.

    A variable may have one in its type and one in its value.
    """
    document = place.document
    if not document.has_syntax:
        return []
    tree, found = document.tree(), list[ParameterList]()
    for match in tree.matches(place.span, "signatures.scm"):
        if "function" in match and any(each.offset == place.start for each in tree.names_in(match["name"][0])):
            found += filter(None, [_list_of(place, tree, match)])
        elif "unnamed" in match and match["unnamed"][0].start_byte == place.start:
            whole = match["unnamed"]
            found += filter(None, [_list_of(place, tree, match | {"function": whole, "name": whole})])
    return found


def parameter_from(text: str, language: Language) -> Parameter | None:
    """None unless the text is one parameter of the language."""
    before, after = language.signatures.around_parameter
    tree = ParseTree(before + text + after, language)
    captured = Captured(tree, (0, len(tree.text)))
    listing = next((each for each in captured.nodes("parameters") if each.start_byte == len(before) - 1), None)
    split = _split(tree, listing, captured) if listing and not tree.root.has_error else None
    if split is None or [each.core for each in split.brackets.items] != [(len(before), len(before + text))]:
        return None
    return _parameters(tree, split, captured)[0]


def _list_of(place: Occurrence, tree: ParseTree, match: Captures) -> ParameterList | None:
    function, name, declaration = match["function"][0], match["name"][0], place.role.declaration
    is_whole = declaration is not None and declaration.extent[0] <= function.start_byte < declaration.extent[1]
    # A declarator is only the head of its function.
    end = declaration.extent[1] if declaration and is_whole and "bodiless" not in match else function.end_byte
    captured = Captured(tree, (place.start, max(end, function.end_byte)))
    if "only.parameter" in match:
        split: Split | None = Split(unwritten_list(span_of(match["only.parameter"][0])), [match["only.parameter"]])
    else:
        split = _split(tree, match["parameters"][0], captured)
    if split is None:
        return None
    parameters, marks = _parameters(tree, split, captured), frozenset(captured.marks_of(function, name))
    has_receiver = tree.language.signatures.first_is_receiver and declaration and declaration.is_member
    if has_receiver and "static" not in marks and parameters and parameters[0].kind is ParameterKind.PLAIN:
        parameters[0] = parameters[0]._replace(kind=ParameterKind.RECEIVER)
    extent = split.brackets.inside[0], max(end, function.end_byte)
    reads_all = [each.start_byte for each in captured.nodes("reads.all") if extent[0] <= each.start_byte < extent[1]]
    documentation = _documentation(place.document, declaration, name, captured)
    return ParameterList(place, split.brackets, parameters, extent, marks, reads_all, documentation)


def _documentation(document: Document, declaration: Declaration | None, name: Node, captured: Captured) -> Span:
    for match in captured.matches:
        if "documentation" in match and match["name"][0].id == name.id:
            return span_of(match["documentation"][0])
    if declaration is None:
        return 0, 0
    # From the end of the line before, so that its first line is a whole one.
    return max(lead_of(declaration, document) - 1, 0), document.grid.span(declaration.lines[0])[0]


def _split(tree: ParseTree, listing: Node, captured: Captured) -> Split | None:
    return split_list(listing, tree.text, groups={each.id for each in captured.nodes("group")})


def _parameters(tree: ParseTree, split: Split, captured: Captured) -> list[Parameter]:
    parameters = []
    for item, nodes in zip(split.brackets.items, split.nodes, strict=True):
        marks = captured.marks_of(*nodes)
        named, written_type, default, group = (
            captured.part_of(nodes, each) for each in ("named", "type", "default", "group")
        )
        parameter = Parameter(
            kind=next((each for each in ParameterKind if each.value in marks), ParameterKind.PLAIN),
            item=item,
            text=tree.text[slice(*item.core)],
            names=tuple(each.text for each in tree.names_in(named)) if named else (),
            type=tree.of(written_type) if written_type else "",
            default=tree.of(default) if default else "",
            is_optional=default is not None or "optional" in marks,
            has_constant_default=default is not None and "constant" in captured.marks_of(default),
            is_grouped=group is not None and any(each.type == "," for each in group.children),
        )
        parameters.append(parameter)
    return parameters
