"""Ruby. A symbol such as `:total` is code, since that is how methods are named to other methods."""

from collections.abc import Hashable
from typing import ClassVar

from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Modules, Names, Syntax
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.ruby.customs import RubyExposure, RubyNewNames, RubyTesting
from dsh_tool_lsp.code.languages.ruby.runners import RubyRunners
from dsh_tool_lsp.code.languages.values import Sort


class RubySyntax(Syntax):
    grammar = "tree_sitter_ruby:language"
    name_nodes = ("identifier", "constant", "instance_variable", "simple_symbol")
    inner_names: ClassVar = {
        "scope_resolution": "name",
        "setter": "name",
        "optional_parameter": "name",
        "splat_parameter": "name",
        "hash_splat_parameter": "name",
        "block_parameter": "name",
        "left_assignment_list": "all",
    }
    qualifier_fields: ClassVar = {"scope_resolution": "scope"}

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        return sort in (Sort.VARIABLE, Sort.PARAMETER)


class RubyNames(Names):
    sigils = "$@:?!"

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        """Any file may open a class again."""
        return None


class RubyCalling(Calling):
    constructors = ("initialize",)
    implicit_methods = r"initialize|to_\w+|each|call|hash|inspect|method_missing|included|extended|inherited"


class RubyModules(Modules):
    used_without_import = "files that an autoloader serves"


class Ruby(Language):
    name = family = "ruby"
    ids = ("ruby",)
    extensions = (".rb", ".rake", ".gemspec", ".ru")
    programs = ("ruby",)
    named_in = (".erb", ".haml", ".slim", ".jbuilder", ".builder", ".rbs", ".rbi")
    installed_by = r"Gemfile\.lock"
    syntax: Syntax = RubySyntax()
    names: Names = RubyNames()
    calling: Calling = RubyCalling()
    blind_spots = BlindSpots(untyped_receivers=True)
    modules: Modules = RubyModules()
    new_names = RubyNewNames()
    exposure = RubyExposure()
    testing = RubyTesting()
    runners = RubyRunners()


LANGUAGES = [Ruby()]
