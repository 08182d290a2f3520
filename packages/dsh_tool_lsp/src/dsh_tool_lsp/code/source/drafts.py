"""The matches of `declarations.scm`, gathered by the name that they are about. docs/languages.md lists the captures."""

from collections import defaultdict
from collections.abc import Iterable

from attrs import define
from tree_sitter import Node

from dsh_tool_lsp.code.languages.values import Alias, Base, Sort, Span
from dsh_tool_lsp.code.source.parameters import parameters_in
from dsh_tool_lsp.code.source.tree import Captures, Name, ParseTree, span_of

SORTS = {
    **dict.fromkeys(("class", "interface", "struct", "enum", "trait", "type"), Sort.TYPE),
    **dict.fromkeys(("extension", "object", "shape"), Sort.BLOCK),
    **dict.fromkeys(("function", "macro"), Sort.FUNCTION),
    **dict.fromkeys(("variable", "field"), Sort.VARIABLE),
    **dict.fromkeys(("scope", "signature"), Sort.SCOPE),
    "parameter": Sort.PARAMETER,
    "namespace": Sort.NAMESPACE,
}
_VAGUE = ("type", "variable", "parameter")
"""Where two patterns match one name, these kinds give way, the first soonest."""
_NAMED_ONLY = (Sort.VARIABLE, Sort.PARAMETER, Sort.NAMESPACE)
_SPANS = ("private", "condition", "unconditional", "misread")


@define
class Draft:
    kind: str
    name: Name
    extent: Span
    node: Span


class Drafts:
    """Names are known by their offsets, and nodes by their spans."""

    def __init__(self, tree: ParseTree, matches: Iterable[Captures]) -> None:
        self._tree = tree
        self._drafts: dict[object, Draft] = {}
        self.marks: defaultdict[int, set[str]] = defaultdict(set)
        self.parameters: dict[int, tuple[str, ...]] = {}
        self.aliases: dict[int, Alias] = {}
        self.bases: defaultdict[Span, dict[int, Base]] = defaultdict(dict)
        self.takers: dict[Span, str] = {}
        self.spans: dict[str, set[Span]] = {name: set() for name in _SPANS}
        for captures in matches:
            self._take(captures)

    def outermost_first(self) -> list[Draft]:
        drafts = [each for each in self._drafts.values() if not (each.name.text and "use" in self.marks_of(each))]
        named = {(each.kind, each.node) for each in drafts if each.name.text}
        drafts = [each for each in drafts if each.name.text or (each.kind, each.node) not in named]
        return sorted(drafts, key=lambda each: (each.extent[0], -each.extent[1], not each.name.text, each.name.offset))

    def marks_of(self, draft: Draft) -> set[str]:
        return self.marks.get(draft.name.offset, set()) if draft.name.text else set()

    def _take(self, captures: Captures) -> None:
        for capture, nodes in captures.items():
            if capture in SORTS:
                self._declare(capture, nodes[0], captures)
            elif capture.startswith("is."):
                for name in self._names(nodes):
                    self.marks[name.offset].add(capture.removeprefix("is."))
            elif capture.startswith("alias."):
                self._rename(captures["original"][0], self._names(nodes), capture.removeprefix("alias."))
            elif capture in _SPANS:
                self.spans[capture].update(map(span_of, nodes))
            elif capture == "base":
                bases = self.bases[span_of(captures["derived"][0])]
                for node in nodes:
                    for name in self._tree.names_in(node):
                        bases[name.offset] = Base(name.text, name.offset, self._tree.of(node))
            elif capture == "taken":
                for name in self._names(captures["taker"]):
                    self.takers[span_of(nodes[0])] = name.text
            elif capture == "parameters":
                written = parameters_in(self._tree, nodes[0])
                for name in self._names(captures.get("name") or captures["is.function"]):
                    self.parameters[name.offset] = written

    def _names(self, nodes: Iterable[Node]) -> list[Name]:
        return [name for node in nodes for name in self._tree.names_in(node)]

    def _declare(self, kind: str, node: Node, captures: Captures) -> None:
        extent = node.start_byte, captures.get("body", [node])[0].end_byte
        names = self._names(captures.get("name", ()))
        if not names and SORTS[kind] not in _NAMED_ONLY:
            self._drafts[kind, extent] = Draft(kind, Name("", node.start_byte), extent, span_of(node))
        owners = tuple(each.text for each in self._names(captures.get("owner", ())))
        for name in names:
            draft = Draft(kind, name._replace(qualifiers=owners + name.qualifiers), extent, span_of(node))
            earlier = self._drafts.get(name.offset)
            if earlier is None or _rank(draft) > _rank(earlier):
                self._drafts[name.offset] = draft

    def _rename(self, original: Node, given: list[Name], how: str) -> None:
        offsets = [name.offset for name in self._tree.names_in(original)]
        if not offsets and self._tree.language.syntax.is_only_a_name(self._tree.of(original)):
            offsets = [original.start_byte]
        for offset in offsets:
            for name in given:
                self.aliases[offset] = Alias(name.text, name.offset, how)


def _rank(draft: Draft) -> tuple[int, int]:
    return _VAGUE.index(draft.kind) if draft.kind in _VAGUE else len(_VAGUE), draft.extent[1] - draft.extent[0]
