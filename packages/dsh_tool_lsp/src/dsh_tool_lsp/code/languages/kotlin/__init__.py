"""Kotlin."""

from typing import ClassVar

from dsh_tool_lsp.code.languages.java.runners import JvmRunners
from dsh_tool_lsp.code.languages.kotlin.customs import KotlinExposure, KotlinNewNames, KotlinTesting
from dsh_tool_lsp.code.languages.parts import Calling, Modules, Names, Syntax
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Passage
from dsh_tool_lsp.code.languages.values import Sort as Sort


class KotlinSyntax(Syntax):
    grammar = "tree_sitter_kotlin:language"
    inner_names: ClassVar = {
        "navigation_expression": "last",
        "qualified_identifier": "last",
        "variable_declaration": "first",
        "multi_variable_declaration": "all",
    }

    def is_code(self, passage: Passage) -> bool:
        """The grammar leaves `"$total"` as text."""
        return passage.kind == "a string" and passage.text.endswith("$", 0, passage.name_start)


class KotlinNames(Names):
    sigils = "$"
    own_receivers = ("this", "super")
    overloads = True

    def without_its_name(self, asked: str) -> str:
        return asked.partition("=")[0].partition(":")[2]


class KotlinCalling(Calling):
    names_arguments = True
    plain_decorators = r"Deprecated|Suppress|Jvm\w+|Throws|OptIn"
    implicit_methods = (
        r"toString|equals|hashCode|compareTo|invoke|iterator|contains|[gs]et(Value)?|component\d+|inc|dec|not|"
        r"(plus|minus|times|div|rem)(Assign)?|unary(Plus|Minus)|range(To|Until)"
    )


class KotlinModules(Modules):
    declares_packages = True
    used_without_import = "its own package, a full name and an import with `*`"


class Kotlin(Language):
    name = family = "kotlin"
    ids = ("kotlin",)
    extensions = (".kt", ".kts")
    named_in = (".java", ".scala", ".groovy", ".gradle")
    syntax: Syntax = KotlinSyntax()
    names: Names = KotlinNames()
    calling: Calling = KotlinCalling()
    modules: Modules = KotlinModules()
    new_names = KotlinNewNames()
    exposure = KotlinExposure()
    testing = KotlinTesting()
    runners = JvmRunners()


LANGUAGES = [Kotlin()]
