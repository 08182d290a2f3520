"""PHP."""

import re
from collections.abc import Hashable
from typing import ClassVar

from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Passage, Sort

_TYPE_TAG = re.compile(r"@(?:\w+-)?(var|param|return|throws|property[\w-]*|method|mixin|extends|implements)\s+\S*\Z")
_NAMING_TAG = re.compile(r"@(dataProvider|depends|covers)\s+\S*\Z")


class Php(Language):
    name = family = "php"
    ids = ("php",)
    extensions = (".php", ".phtml")
    programs = ("php",)
    named_in = (".twig", ".tpl", ".module", ".inc")

    grammar = "tree_sitter_php:language_php"
    package_clause = re.compile(r"^(?:<\?php\s+)?namespace\s+([\w\\]+)\s*;", re.MULTILINE)
    name_nodes = ("name",)
    inner_names: ClassVar = {"variable_name": "first", "qualified_name": "last", "by_ref": "first"}

    sigils = "$"
    ignores_case = True
    """So do its functions and classes. A variable that differs in case resolves to another symbol."""
    constructors = ("__construct",)
    implicit_methods = r"__\w+"
    bare_members = False
    members_lie_outside = False
    dependence = "names"
    own_receivers = ("$this", "self", "static", "parent")
    keys_name_methods = False
    untyped_receivers = True

    def is_code(self, passage: Passage) -> bool:
        """A type in a doc comment, an expression of a Blade template, or `"$a?->b"`, which the grammar lacks."""
        if passage.kind == "a comment":
            return bool(_TYPE_TAG.search(passage.line_before) or _NAMING_TAG.search(passage.line_before))
        return bool(re.search(r"(\{\{|\{!!)[^}]*\Z|@\w+\s*\(.*\Z|\?->\Z", passage.line_before))

    def affects_all(self, path: str, text: str) -> bool:
        """These declare a name that is written as a string."""
        return bool(re.search(r"\b(define|class_alias)\s*\(", text))

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        return sort in (Sort.VARIABLE, Sort.PARAMETER)

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return package or path


LANGUAGES = [Php()]
