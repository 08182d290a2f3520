"""C#."""

import re
from collections.abc import Hashable
from typing import ClassVar

from dsh_tool_lsp.code.languages.csharp.customs import CSharpExposure, CSharpNewNames, CSharpTesting
from dsh_tool_lsp.code.languages.csharp.runners import CSharpRunners
from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Inheritance, Modules, Names, Syntax
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Passage, Sort

_REFERENCE_IN_DOCS = re.compile(r'\bcref="[^"]*\Z')


class CSharpSyntax(Syntax):
    grammar = "tree_sitter_c_sharp:language"
    name_nodes = ("identifier", "implicit_parameter")
    inner_names: ClassVar = {
        "generic_name": "first",
        "qualified_name": "name",
        "member_access_expression": "name",
        "member_binding_expression": "name",
        "conditional_access_expression": "last",
        "primary_constructor_base_type": "type",
    }
    qualifier_fields: ClassVar = {"qualified_name": "qualifier"}

    def is_code(self, passage: Passage) -> bool:
        """The compiler checks a `cref`."""
        return passage.kind == "a comment" and bool(_REFERENCE_IN_DOCS.search(passage.line_before))


class CSharpNames(Names):
    own_receivers = ("this", "base")
    base_receivers = ("base",)
    overloads = True

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        """The parts of a partial class lie in several files."""
        return package


class CSharpCalling(Calling):
    names_arguments = True
    constructors_bear_class_name = True
    implicit_methods = "ToString|Equals|GetHashCode|Dispose(Async)?|Get(Async)?Enumerator|GetAwaiter|Deconstruct"


class CSharpInheritance(Inheritance):
    overriding_is_marked = True


class CSharpModules(Modules):
    declares_packages = True
    used_without_import = "the users of its namespace, which is what is imported,"


class CSharp(Language):
    name = family = "csharp"
    ids = ("csharp",)
    extensions = (".cs", ".csx")
    named_in = (".cshtml", ".razor", ".xaml", ".axaml", ".aspx", ".vb", ".fs", ".fsx")
    syntax: Syntax = CSharpSyntax()
    names: Names = CSharpNames()
    inheritance: Inheritance = CSharpInheritance()
    calling: Calling = CSharpCalling()
    blind_spots = BlindSpots(conditions_hide_code=True)
    modules: Modules = CSharpModules()
    new_names = CSharpNewNames()
    exposure = CSharpExposure()
    testing = CSharpTesting()
    runners = CSharpRunners()


LANGUAGES = [CSharp()]
