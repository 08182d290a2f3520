"""Lua."""

import re
from collections.abc import Iterable
from typing import ClassVar

from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Annotated, Passage, Sort

_ANNOTATION = re.compile(r"---\s*@(class|type|alias|field|return|param\s+\S+|cast\s+\S+)\s+(\S+\s*[:|,]\s*)*\S*\Z")
_CLASS = re.compile(
    r"---\s*@class\s+(?:\(\w+\)\s*)?(?P<name>[\w.]+)(?:<[^>]*>)?"
    r"(?:[ \t]*:[ \t]*(?P<bases>[\w.]+(?:[ \t]*,[ \t]*[\w.]+)*))?"
    r"(?=(?:.*\n[ \t]*--(?!-\s*@class))*.*\n\s*(?:local\s+)?(?:\w+\.)*(?P<table>\w+)\s*=|)"
)


class Lua(Language):
    name = family = "lua"
    ids = ("lua",)
    extensions = (".lua",)
    programs = ("lua",)
    named_in = (".vim", ".fnl", ".moon", ".tl", ".etlua")

    grammar = "tree_sitter_lua:language"
    inner_names: ClassVar = {
        "dot_index_expression": "field",
        "method_index_expression": "method",
        "variable_list": "all",
    }
    qualifier_fields: ClassVar = {"dot_index_expression": "table", "method_index_expression": "table"}

    implicit_methods = r"__\w+"
    untyped_receivers = True
    classes_are_annotated = True

    def annotated_classes(self, text: str) -> Iterable[Annotated]:
        for match in _CLASS.finditer(text):
            bases = tuple(re.findall(r"[\w.]+", match["bases"] or ""))
            yield Annotated(match["name"], match.start("name"), bases, match["table"] or "")

    def is_code(self, passage: Passage) -> bool:
        return passage.kind == "a comment" and bool(_ANNOTATION.match(passage.line_before))

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        return sort is Sort.PARAMETER or "local" in marks


LANGUAGES = [Lua()]
