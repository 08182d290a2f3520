"""Java."""

import re
from collections.abc import Hashable, Sequence
from typing import ClassVar

from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Declaration, Sort


class Java(Language):
    name = family = "java"
    ids = ("java",)
    extensions = (".java",)
    named_in = (".kt", ".kts", ".scala", ".groovy", ".gradle", ".clj", ".jsp", ".ftl", ".xhtml", ".html")

    grammar = "tree_sitter_java:language"
    package_clause = re.compile(r"(?:^|\*/)\s*package\s+([\w.]+)\s*;", re.MULTILINE)
    name_nodes = ("identifier", "type_identifier")
    inner_names: ClassVar = {
        "generic_type": "first",
        "scoped_type_identifier": "last",
        "scoped_identifier": "name",
        "type_list": "all",
        "inferred_parameters": "all",
        "variable_declarator": "name",
    }

    constructors_bear_class_name = True
    implicit_methods = "toString|equals|hashCode|compareTo|close|iterator|run"
    members_lie_outside = False
    dependence = "names"
    signatures_are_written = True
    types_apart = True
    overloads = True

    def may_rename(self, text: str, start: int, end: int) -> bool:
        return False

    def may_generate(self, text: str) -> bool:
        return "lombok" in text

    def generated_names(self, declaration: Declaration, text: str) -> Sequence[str]:
        """Lombok's accessors. Those of a builder, and fluent ones, bear the field's own name."""
        if declaration.sort is not Sort.VARIABLE or not declaration.is_member or not self.may_generate(text):
            return ()
        name = declaration.name
        stems = {name[0].upper() + name[1:], re.sub(r"^is(?=[A-Z])", "", name)} - {name}
        return [name, *(prefix + stem for stem in sorted(stems) for prefix in ("get", "is", "set", "with"))]

    def affects_all(self, path: str, text: str) -> bool:
        return path.endswith("module-info.java")

    def lends_code(self, path: str) -> bool:
        return False

    def may_abstract(self, function: str, *, has_bases: bool) -> bool:
        return False

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return package or path

    def parameter_type(self, parameter: str) -> str:
        return super().parameter_type(re.sub(r"@\w+(\([^)]*\))?|\bfinal\b", "", parameter))


LANGUAGES = [Java()]
