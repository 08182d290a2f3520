"""The role of a name, from the matches of `uses.scm`. docs/languages.md lists the captures."""

from collections import defaultdict
from typing import Literal

from tree_sitter import Node

from dsh_tool_lsp.code.languages.strings import is_expression
from dsh_tool_lsp.code.languages.values import Declaration, Passage, Role, Sort, Span, TextKind
from dsh_tool_lsp.code.languages.words import sign_before
from dsh_tool_lsp.code.source.declarations import Declarations
from dsh_tool_lsp.code.source.tree import ParseTree, span_of

ON_NAMES = ("member", "called", "constructed", "keyword", "shorthand", "assigned")
_KINDS_OF_TEXT: dict[str, TextKind] = {"comment": "a comment", "string": "a string", "prose": "a string", "code": ""}
_QUOTES = "'\"`"


class RoleFinder:
    """Of the names in one span of a file."""

    def __init__(self, tree: ParseTree, span: Span, declarations: Declarations) -> None:
        self._tree, self._declarations, self._language = tree, declarations, tree.language
        self._declared = {each.offset: each for each in declarations.all if each.name and each.sort is not Sort.BLOCK}
        self._names: defaultdict[str, set[int]] = defaultdict(set)
        self._spans: defaultdict[str, list[Span]] = defaultdict(list)
        for captures in tree.using(span):
            for capture, nodes in captures.items():
                for node in nodes:
                    if capture not in ON_NAMES:
                        self._spans[capture].append(span_of(node))
                    elif names := tree.names_in(node):
                        self._names[capture].update(name.offset for name in names)
                    elif not node.child_count:
                        self._names[capture].add(node.start_byte)

    def at(self, start: int, end: int) -> Role:
        inside, in_macro = self._inside(start), self._lies_in("macro", start)
        conditional, in_exports = self._declarations.is_conditional(start), self._lies_in("exports", start)
        around = Role(inside=inside, in_macro=in_macro, conditional=conditional, in_exports=in_exports)
        if passage := self._passage(start, end, in_macro):
            return self._in_text(around, passage)
        leaf = self._tree.root.descendant_for_byte_range(start, end)
        sign = self._language.names.lookup_sign
        if leaf and sign and (self._tree.text.endswith(sign, 0, start) or self._tree.text.startswith(sign, end)):
            is_keyword = leaf.start_byte in self._names["keyword"]
            return around._replace(sound=self._declarations.is_sound(start), in_lookup=True, keyword=is_keyword)
        parsed = bool(leaf and not leaf.child_count) and self._declarations.is_sound(start)
        sound, member = parsed and not in_macro, start in self._names["member"]
        return around._replace(
            sound=sound,
            reserved=bool(sound and leaf and self._is_of_the_language(leaf, start, end)),
            declaration=self._declared.get(start),
            member=member,
            dotted=(member or not sound) and self._follows_sign(start),
            called=start in self._names["called"] or (in_macro and self._tree.text.startswith("(", end)),
            constructed=start in self._names["constructed"],
            as_type=self._lies_in("as.type", start),
            keyword=start in self._names["keyword"],
            assigned=start in self._names["assigned"],
            in_typed_literal=self._lies_in("typed", start),
            imported=self._lies_in("import", start),
            shorthand=start in self._names["shorthand"],
            alias=self._declarations.aliases.get(start),
            in_template=self._lies_in("template", start),
            in_mock=self._lies_in("mock", start),
        )

    def _is_of_the_language(self, leaf: Node, start: int, end: int) -> bool:
        """A keyword, or a letter that belongs to a literal, as in `f"…"`."""
        if span_of(leaf) in self._spans["sign"]:
            return True
        return not leaf.is_named and (span_of(leaf) == (start, end) or self._tree.text[end : end + 1] in _QUOTES)

    def names(self, capture: str) -> set[int]:
        """The offsets of the names that have one of the captures of `ON_NAMES`."""
        return self._names[capture]

    def spans(self, capture: str) -> list[Span]:
        return self._spans[capture]

    def _lies_in(self, capture: str, offset: int) -> bool:
        return any(start <= offset < end for start, end in self._spans.get(capture, ()))

    def _inside(self, offset: int) -> Declaration | None:
        around = (each for each in reversed(self._declarations.all) if each.extent[0] <= offset < each.extent[1])
        holders = (each for each in around if each.sort is not Sort.PARAMETER and each.offset != offset)
        inner, outer = next(holders, None), next(holders, None)
        if inner and outer and inner.sort is Sort.VARIABLE and outer.sort is Sort.FUNCTION and inner.parent != outer:
            return outer  # in `self.sum = total()` the field is the class's, and the call is the method's
        return inner

    def _passage(self, start: int, end: int, in_macro: bool) -> Passage | None:
        """The comment or string that a name stands in."""
        text = self._tree.text
        holding = [
            (last - first, first, last, kind)
            for capture, kind in _KINDS_OF_TEXT.items()
            for first, last in self._spans.get(capture, ())
            if first <= start < last
        ]
        if holding:
            _, first, last, kind = min(holding)
            return Passage(text, kind, first, last, start, end, in_macro) if kind else None
        for first, last in self._spans.get("macro", ()):
            if first <= start < last and (kind := self._language.syntax.text_in_macro(text[first:start])):
                return Passage(text, kind, first, last, start, end, in_macro)
        return None

    def _in_text(self, role: Role, passage: Passage) -> Role:
        start, end = passage.name_start, passage.name_end
        quoted = passage.kind == "a string" and self._lies_in("quoted", start) and not self._lies_in("literal", start)
        return role._replace(
            text=passage.kind,
            embedded=quoted or self._language.syntax.is_code(passage),
            key=self._key(passage),
            in_expression=self._may_be_evaluated(passage) and is_expression(passage),
            in_documentation=self._lies_in("documentation", start),
            as_type=quoted,
            called=passage.text.startswith("(", end),
            dotted=passage.text.endswith(self._language.syntax.member_signs, 0, start),
        )

    def _may_be_evaluated(self, passage: Passage) -> bool:
        """A string, but not a module's name or the text of a page."""
        at = passage.name_start
        is_other_text = self._lies_in("import", at) or self._lies_in("prose", at)
        return passage.kind == "a string" and self._lies_in("string", at) and not is_other_text

    def _key(self, passage: Passage) -> Literal["", "name", "index"]:
        text, start, end = passage.text, passage.name_start, passage.name_end
        if passage.kind != "a string" or text[start - 1] not in _QUOTES or not text.startswith(text[start - 1], end):
            return ""
        if self._lies_in("key.name", start):
            return "name"
        return "index" if self._lies_in("key.index", start) else ""

    def _follows_sign(self, start: int) -> bool:
        text, sign = self._tree.text, sign_before(self._tree.text, start)
        if not sign or text[slice(*sign)] not in self._language.syntax.member_signs:
            return False
        if sign[1] == start:
            return True
        token = self._tree.root.descendant_for_byte_range(*sign)  # it may be the full stop of a comment
        return bool(token and span_of(token) == sign and text[slice(*sign)] == ".")
