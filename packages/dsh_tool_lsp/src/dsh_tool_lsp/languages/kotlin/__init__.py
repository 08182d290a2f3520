"""Kotlin."""

import re
from collections.abc import Hashable
from typing import ClassVar

from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Passage, Sort


class Kotlin(Language):
    name = family = "kotlin"
    ids = ("kotlin",)
    extensions = (".kt", ".kts")
    named_in = (".java", ".scala", ".groovy", ".gradle")

    grammar = "tree_sitter_kotlin:language"
    package_clause = re.compile(r"^package\s+([\w.]+)", re.MULTILINE)
    inner_names: ClassVar = {
        "navigation_expression": "last",
        "qualified_identifier": "last",
        "variable_declaration": "first",
        "multi_variable_declaration": "all",
    }

    sigils = "$"
    implicit_methods = (
        r"toString|equals|hashCode|compareTo|invoke|iterator|contains|[gs]et(Value)?|component\d+|inc|dec|not|"
        r"(plus|minus|times|div|rem)(Assign)?|unary(Plus|Minus)|range(To|Until)"
    )
    own_receivers = ("this", "super")
    overloads = True

    def is_code(self, passage: Passage) -> bool:
        """The grammar leaves `"$total"` as text."""
        return passage.kind == "a string" and passage.text.endswith("$", 0, passage.name_start)

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return package or path

    def parameter_type(self, parameter: str) -> str:
        """A default value is a node of its own in the list, and has no type."""
        typed = re.fullmatch(r"\w+\s*:(?!:)(.*)", parameter, re.DOTALL)
        if typed is None and not parameter[:1].isupper():
            return ""
        return " ".join(re.findall(r"\w+|\S", typed[1] if typed else parameter))


LANGUAGES = [Kotlin()]
