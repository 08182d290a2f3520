"""Dart."""

import os
from collections.abc import Collection

from dsh_tool_lsp.code.languages.dart.customs import DartExposure, DartNewNames, DartTesting
from dsh_tool_lsp.code.languages.dart.moving import DartMoving
from dsh_tool_lsp.code.languages.dart.runners import DartRunners
from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Intake, Modules, Names, Syntax
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, pointed, probe_beside
from dsh_tool_lsp.code.languages.values import HERE, Probe


class DartSyntax(Syntax):
    grammar = "tree_sitter_dart:language"
    name_nodes = ("identifier", "type_identifier")
    detached_nodes = ("function_body", "selector", "argument_part")


class DartNames(Names):
    sigils = "$"
    """In a string. Elsewhere it is a letter, and a name that only ends in ours resolves to another symbol."""


class DartCalling(Calling):
    names_arguments = True
    constructors_bear_class_name = True
    plain_decorators = r"override|[dD]eprecated|protected|mustCallSuper|visibleFor\w+"
    implicit_methods = "toString|hashCode|call|toJson|noSuchMethod"
    only_members_are_implicit = True


class DartModules(Modules):
    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        if ":" not in module:
            return [os.path.normpath(os.path.join(os.path.dirname(importer), module))]
        return [f"lib/{module.partition('/')[2]}"] if module.startswith("package:") else ()

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        parts = premises.parts_of(path)
        return [path, *("/".join(parts[index:]) for index, part in enumerate(parts) if part == "lib")]

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        """`path.join` is of the package or the standard library `path`, and `List.map` needs no import."""
        first, *members = name.removeprefix("dart:").removeprefix("package:").split(".")
        libraries = [f"package:{first}/{first}.dart", f"dart:{first}"]
        imports = [f"import '{'' if members else HERE}{each}' as p{index};" for index, each in enumerate(libraries)]
        names = [[first, *members], *([f"p{index}", *members] for index in range(2 if members else 0))]
        uses = [f"{pointed(each)};" for each in names]
        uses += (f"(value as {'.'.join(each[:-1])}).{HERE}{each[-1]};" for each in names if len(each) > 1)
        return probe_beside(path, "\n".join([*imports, "void probe(Object value) {", *uses, "}", ""]))


class Dart(Language):
    installed_by = r"pubspec\.(lock|yaml)"
    name = family = "dart"
    ids = ("dart",)
    extensions = (".dart",)
    intake = Intake(settings=r"(pubspec|analysis_options.*)\.yaml", read_unnamed=r"package_config\.json")
    syntax: Syntax = DartSyntax()
    names: Names = DartNames()
    calling: Calling = DartCalling()
    blind_spots = BlindSpots(untyped_receivers=True)
    modules: Modules = DartModules()
    new_names = DartNewNames()
    exposure = DartExposure()
    testing = DartTesting()
    runners = DartRunners()
    moving = DartMoving()


LANGUAGES = [Dart()]
