"""PHP."""

import re
from collections.abc import Collection
from typing import ClassVar

from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Intake, Modules, Names, Syntax, Visibility
from dsh_tool_lsp.code.languages.php.customs import PhpExposure, PhpNewNames, PhpTesting
from dsh_tool_lsp.code.languages.php.moving import PhpMoving
from dsh_tool_lsp.code.languages.php.runners import PhpRunners
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, pointed, probe_beside
from dsh_tool_lsp.code.languages.values import HERE, Passage, Probe, Sort

_TYPE_TAG = re.compile(r"@(?:\w+-)?(var|param|return|throws|property[\w-]*|method|mixin|extends|implements)\s+\S*\Z")
_NAMING_TAG = re.compile(r"@(dataProvider|depends|covers)\s+\S*\Z")


class PhpSyntax(Syntax):
    grammar = "tree_sitter_php:language_php"
    name_nodes = ("name",)
    inner_names: ClassVar = {"variable_name": "first", "qualified_name": "last", "by_ref": "first"}

    def is_code(self, passage: Passage) -> bool:
        """A type in a doc comment, an expression of a Blade template, or `"$a?->b"`, which the grammar lacks."""
        if passage.kind == "a comment":
            return bool(_TYPE_TAG.search(passage.line_before) or _NAMING_TAG.search(passage.line_before))
        return bool(re.search(r"(\{\{|\{!!)[^}]*\Z|@\w+\s*\(.*\Z|\?->\Z", passage.line_before))

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        return sort in (Sort.VARIABLE, Sort.PARAMETER)


class PhpNames(Names):
    sigils = "$"
    ignores_case = True
    """So do its functions and classes. A variable that differs in case resolves to another symbol."""
    own_receivers = ("$this", "self", "static", "parent")
    base_receivers = ("parent",)
    homes_tell_apart = True


class PhpVisibility(Visibility):
    bare_members = False
    members_lie_outside = False
    keys_name_methods = False


class PhpCalling(Calling):
    names_arguments = True
    constructors = ("__construct",)
    plain_decorators = r"Override|Deprecated|ReturnTypeWillChange|Pure"
    implicit_methods = r"__\w+"


class PhpModules(Modules):
    declares_packages = True
    used_without_import = "its own namespace and a full name, which an autoloader serves,"

    def keys_of_taken(self, importer: str, module: str, name: str) -> Collection[str]:
        """An autoloader finds a class by its file's name."""
        return [name.rpartition("\\")[2]]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        return [self.word_of(path, premises)]

    def is_likely(self, key: str, path: str, module: str, premises: Premises) -> bool:
        """Its namespace ends as its folder does."""
        return premises.parts_of(path)[-2:-1] == (module.rpartition("\\")[2],)

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        owner, _, member = name.strip("\\").replace("::", ".").partition(".")
        if member:
            return probe_beside(path, f"<?php\n\\{owner}::{HERE}{member}();\n\\{owner}::{HERE}{member};\n")
        written = pointed(["", *owner.split("\\")], "\\")
        return probe_beside(path, f"<?php\n{written}();\n{written}::class;\n{written};\n")


class Php(Language):
    name = family = "php"
    ids = ("php",)
    extensions = (".php", ".phtml")
    programs = ("php",)
    named_in = (".twig", ".tpl", ".module", ".inc")
    installed_by = r"composer\.lock"
    intake = Intake(settings=r"(composer|intelephense\.config)\.json", read_unnamed=r".*\.(inc|module|phar)")
    syntax: Syntax = PhpSyntax()
    names: Names = PhpNames()
    visibility: Visibility = PhpVisibility()
    calling: Calling = PhpCalling()
    blind_spots = BlindSpots(untyped_receivers=True)
    modules: Modules = PhpModules()
    new_names = PhpNewNames()
    exposure = PhpExposure()
    testing = PhpTesting()
    runners = PhpRunners()
    moving = PhpMoving()


LANGUAGES = [Php()]
