"""Ruby. A symbol such as `:total` is code, since that is how methods are named to other methods."""

from collections.abc import Hashable
from typing import ClassVar

from dsh_tool_lsp.languages.record import Language
from dsh_tool_lsp.languages.values import Sort


class Ruby(Language):
    name = family = "ruby"
    ids = ("ruby",)
    extensions = (".rb", ".rake", ".gemspec", ".ru")
    programs = ("ruby",)
    named_in = (".erb", ".haml", ".slim", ".jbuilder", ".builder", ".rbs", ".rbi")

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

    sigils = "$@:?!"
    constructors = ("initialize",)
    implicit_methods = r"initialize|to_\w+|each|call|hash|inspect|method_missing|included|extended|inherited"
    untyped_receivers = True

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        return sort in (Sort.VARIABLE, Sort.PARAMETER)

    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        """Any file may open a class again."""
        return None


LANGUAGES = [Ruby()]
